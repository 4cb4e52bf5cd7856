shared_sources += files(
  'codec.c',
  'cpus.c',
  'files.c',
  'guest_orders.c',
  'json.c',
  'lines.c',
  'map.c',
  'numbers.c',
  'outcome.c',
  'process.c',
  'record.c',
  'scratch.c',
  'system.c',
  'text.c',
  'texts.c',
  'trace.c',
  'unit_names.c',
  'units.c',
  'warning.c',
)
core_sources += files(
  'yaml.c',
)

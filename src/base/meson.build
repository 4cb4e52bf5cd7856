shared_sources += files(
  'codec.c',
  'cpus.c',
  'digits.c',
  'files.c',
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
  'unit_names.c',
  'units.c',
  'warning.c',
)
core_sources += files(
  'yaml.c',
)

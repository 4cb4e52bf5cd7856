shared_sources += files(
  'codec.c',
  'cpus.c',
  'digits.c',
  'files.c',
  'json.c',
  'lines.c',
  'outcome.c',
  'process.c',
  'scratch.c',
  'system.c',
  'text.c',
  'unit_names.c',
  'units.c',
  'warning.c',
)
core_sources += files(
  'yaml.c',
)

shared_sources += files(
  'files.c',
  'json.c',
  'lines.c',
  'outcome.c',
  'process.c',
  'scratch.c',
  'text.c',
  'units.c',
  'warning.c',
)
core_sources += files(
  'yaml.c',
)

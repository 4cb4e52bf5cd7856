core_sources += files(
  'analysis.c',
  'caveats.c',
  'comparison.c',
  'csv.c',
  'headline.c',
  'json.c',
  'render.c',
  'samples.c',
  'table.c',
  'terminal.c',
)

core_sources += files(
  'analyse.c',
  'analysis.c',
  'caveats.c',
  'cohorts.c',
  'comparison.c',
  'contexts.c',
  'selection.c',
  'shares.c',
  'summary.c',
)

core_sources += files(
  'analyse.c',
  'analysis.c',
  'caveats.c',
  'cohorts.c',
  'comparison.c',
  'contexts.c',
  'counts.c',
  'gate.c',
  'selection.c',
  'shares.c',
  'summary.c',
  'trends.c',
)

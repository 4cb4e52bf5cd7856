core_sources += files(
  'design.c',
  'outliers.c',
  'ratio.c',
  'share.c',
)

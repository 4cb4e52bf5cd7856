core_sources += files(
  'design.c',
  'ratio.c',
  'share.c',
)

core_sources += files(
  'design.c',
  'ratio.c',
)

core_sources += files(
  'link.c',
)

core_sources += files(
  'catalogue.c',
)

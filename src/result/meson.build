core_sources += files(
  'database.c',
  'load.c',
  'result.c',
  'store.c',
)

core_sources += files(
  'database.c',
  'edit.c',
  'load.c',
  'merge.c',
  'result.c',
  'slug.c',
  'store.c',
)

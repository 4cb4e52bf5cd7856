core_sources += files(
  'database.c',
  'edit.c',
  'fold.c',
  'journal.c',
  'ladder.c',
  'load.c',
  'merge.c',
  'result.c',
  'samples.c',
  'slug.c',
  'store.c',
  'view.c',
)

browser_sources = files(
  'main.c',
  'marionette.c',
)

core_sources += files(
  'download.c',
  'install.c',
  'packages.c',
)
fetcher_sources = files('fetcher.c')

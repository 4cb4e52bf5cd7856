core_sources += files(
  'config.c',
  'host.c',
  'preset.c',
)
shared_sources += files(
  'smt.c',
)

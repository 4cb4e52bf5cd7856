core_sources += files(
  'catalogue.c',
)
shared_sources += files(
  'output.c',
  'workload.c',
)

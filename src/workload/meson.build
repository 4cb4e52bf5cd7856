core_sources += files(
  'built_in.c',
  'catalogue.c',
  'definition.c',
  'inputs.c',
  'readiness.c',
  'schema.c',
)
shared_sources += files(
  'output.c',
  'room.c',
  'scoring.c',
  'workload.c',
)

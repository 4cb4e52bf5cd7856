agent_sources += files(
  'namespaces.c',
  'server.c',
)
shared_sources += files(
  'compilers.c',
  'launch.c',
  'reaper.c',
  'sensors.c',
  'settings.c',
)

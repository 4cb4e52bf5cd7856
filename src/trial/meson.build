agent_sources += files(
  'cell.c',
  'compilers.c',
  'server.c',
)
shared_sources += files(
  'launch.c',
  'reaper.c',
  'sensors.c',
)

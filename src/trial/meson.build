agent_sources += files(
  'cell.c',
  'compilers.c',
  'launch.c',
  'server.c',
)
shared_sources += files(
  'reaper.c',
)

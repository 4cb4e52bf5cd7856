agent_sources += files(
  'cell.c',
  'compilers.c',
  'launch.c',
  'reaper.c',
  'server.c',
)

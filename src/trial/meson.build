agent_sources += files(
  'cell.c',
  'launch.c',
  'reaper.c',
)

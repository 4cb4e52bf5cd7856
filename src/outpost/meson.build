outpost_sources = files(
  'job.c',
  'main.c',
  'travel.c',
  'turn.c',
)

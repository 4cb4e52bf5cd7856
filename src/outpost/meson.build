outpost_sources = files(
  'job.c',
  'main.c',
  'orders.c',
  'travel.c',
  'turn.c',
)

outpost_sources = files(
  'job.c',
  'main.c',
  'orders.c',
  'reboots.c',
  'turn.c',
)

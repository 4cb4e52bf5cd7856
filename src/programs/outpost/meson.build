outpost_sources = files(
  'job.c',
  'job_lock.c',
  'main.c',
  'orders.c',
  'reboots.c',
)

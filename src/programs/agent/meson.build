agent_sources += files(
  'environment.c',
  'guest_init.c',
  'main.c',
  'profile_steps.c',
  'script.c',
  'serve.c',
  'session.c',
  'side_readings.c',
  'setup.c',
  'share.c',
  'steps.c',
)

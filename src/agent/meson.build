agent_sources += files(
  'guest_init.c',
  'main.c',
  'serve.c',
  'session.c',
  'setup.c',
  'share.c',
)

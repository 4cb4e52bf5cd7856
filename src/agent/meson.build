agent_sources += files(
  'main.c',
  'serve.c',
  'session.c',
  'setup.c',
)

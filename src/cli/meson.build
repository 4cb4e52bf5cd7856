cli_sources += files(
  'conduct.c',
  'console.c',
  'dry_run.c',
  'help.c',
  'list.c',
  'main.c',
  'options.c',
  'plan_file.c',
  'report.c',
  'resume.c',
  'run.c',
  'status.c',
)

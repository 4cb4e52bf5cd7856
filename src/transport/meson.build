core_sources += files(
  'bundle.c',
  'link.c',
  'slurm.c',
  'ssh.c',
)

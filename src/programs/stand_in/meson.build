stand_in_sources = files(
  'bork.c',
  'compilebench.c',
  'ctx_clock.c',
  'ethr.c',
  'glibc.c',
  'main.c',
  'mcperf.c',
  'osbench.c',
  't_test1.c',
  'generate/pictures.c',
  'generate/text.c',
  '../worker/benchmark.c',
)

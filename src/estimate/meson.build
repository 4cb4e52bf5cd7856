core_sources += files(
  'calibration.c',
  'counters.c',
  'counting.c',
  'forecast.c',
  'sequences.c',
)

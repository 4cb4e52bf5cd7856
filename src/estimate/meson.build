core_sources += files(
  'calibration.c',
  'counters.c',
  'counting.c',
  'event.c',
  'forecast.c',
  'sequences.c',
)

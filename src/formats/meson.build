core_sources += files(
  'archive.c',
  'composite.c',
  'composite_parser.c',
  'composite_system.c',
  'hyperfine.c',
  'input.c',
  'run_names.c',
  'samples_csv.c',
  'security.c',
  'sheet.c',
)

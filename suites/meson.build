foreach name : [
  'all.yaml',
  'built-in.yaml',
  'calibration.yaml',
  'compile.yaml',
  'database.yaml',
  'desktop.yaml',
  'kernel.yaml',
  'network.yaml',
  'quick.yaml',
  'storage.yaml',
  'web.yaml',
]
  configure_file(input: name, output: name, copy: true, install_dir: data_folder / 'suites')
endforeach
subdir('study')

foreach name : ['coffee-lake-2019.yaml', 'kpti-2018.yaml', 'mds-2019.yaml']
  configure_file(input: name, output: name, copy: true, install_dir: data_folder / 'suites' / 'study')
endforeach

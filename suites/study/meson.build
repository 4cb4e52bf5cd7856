foreach name : ['coffee-lake-2019.yaml', 'kpti-2018.yaml', 'mds-2019.yaml']
  fs.copyfile(name, install: true, install_dir: data_folder / 'suites' / 'study')
endforeach

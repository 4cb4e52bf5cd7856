foreach name : ['built-in.yaml', 'quick.yaml']
  fs.copyfile(name, install: true, install_dir: data_folder / 'suites')
endforeach

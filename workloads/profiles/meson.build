fs.copyfile('dependencies.yaml', install: true, install_dir: data_folder / 'workloads/profiles')

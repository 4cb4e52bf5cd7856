configure_file(input: 'dependencies.yaml', output: 'dependencies.yaml', copy: true, install_dir: data_folder / 'workloads/profiles')

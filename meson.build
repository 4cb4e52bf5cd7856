project(
  'mitibench',
  'c',
  version: '0.1.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>= 0.64',
  default_options: ['c_std=c17', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
fs = import('fs')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DG_LOG_DOMAIN="mitibench"',
  '-fvisibility=hidden',
  cc.get_supported_arguments(
    '-Wconversion',
    '-Wno-sign-conversion',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
  ),
  language: 'c',
)

helper_folder = get_option('libexecdir') / 'mitibench'
data_folder = get_option('datadir') / 'mitibench'
docs_folder = get_option('datadir') / 'doc/mitibench'
includes = include_directories('.', 'src')

# The worker and the agent are static so that they start fast and run anywhere. Sanitizers cannot
# be linked that way.
link_statically = get_option('b_sanitize') == 'none'
static_arguments = link_statically ? ['-static'] : []

subdir('src/programs/worker')
foreach build, flags : worker_builds
  executable(
    'mitibench-worker-' + build,
    worker_sources,
    c_args: worker_flags + flags + ['-DHARDENING_FLAGS="@0@"'.format(' '.join(flags))],
    link_args: static_arguments,
    dependencies: dependency('threads'),
    include_directories: includes,
    # What is measured must not depend on how the rest is being debugged.
    override_options: ['optimization=2'],
    install: true,
    install_dir: helper_folder,
  )
endforeach
if get_option('worker_only')
  subdir_done()
endif

# Some distributions ship only shared libraries. The agent then cannot be a guest's first process.
has_static_libraries = true
foreach name : ['glib-2.0', 'jansson', 'gsl']
  if not cc.find_library(name, static: true, required: false).found()
    warning('There is no static ' + name + ', so this build cannot run guests.')
    has_static_libraries = false
  endif
endforeach
link_statically = link_statically and has_static_libraries
static_arguments = link_statically ? ['-static'] : []

# Found relative to the program, so that an installation can be moved.
from_bindir = {}
foreach name, folder : {'HELPERS': helper_folder, 'DATA': data_folder}
  relative = run_command(
    'realpath', '--canonicalize-missing', '--no-symlinks',
    '--relative-to', get_option('prefix') / get_option('bindir'), get_option('prefix') / folder,
    check: true,
  )
  from_bindir += {name + '_FROM_BINDIR': '"@0@"'.format(relative.stdout().strip())}
endforeach
configure_file(
  output: 'build_config.h',
  configuration: from_bindir + {
    'MITIBENCH_VERSION': '"@0@"'.format(meson.project_version()),
    'HAS_STATIC_LIBRARIES': has_static_libraries.to_int(),
    'DOCS_FOLDER': '"@0@"'.format(get_option('prefix') / docs_folder),
  },
)

maths = cc.find_library('m')
libraries = [maths]
foreach name : ['glib-2.0', 'jansson', 'sqlite3', 'yaml-0.1', 'gsl', 'smartcols', 'libxml-2.0', 'minizip']
  libraries += dependency(name, include_type: 'system')
endforeach
libraries += cc.find_library('csv')
agent_libraries = [maths]
agent_headers = []
foreach name : ['glib-2.0', 'jansson']
  agent_libraries += dependency(name, static: link_statically, include_type: 'system')
  agent_headers += agent_libraries[-1].partial_dependency(compile_args: true)
endforeach

subdir('src')
subdir('suites')
subdir('workloads')

executable(
  'mitibench-agent',
  agent_sources,
  link_with: shared_code,
  link_args: static_arguments,
  dependencies: agent_libraries,
  include_directories: includes,
  install: true,
  install_dir: helper_folder,
)

# It takes only the scheduler from the core, and so none of the libraries for files and reports.
executable(
  'mitibench-outpost',
  outpost_sources,
  link_args: static_arguments + [core_code.full_path(), shared_code.full_path()],
  link_depends: [core_code, shared_code],
  dependencies: agent_libraries + dependency('gsl', static: link_statically, include_type: 'system'),
  include_directories: includes,
  install: true,
  install_dir: helper_folder,
)

# Programs of their own, so that mitibench does not pay to load what only they need.
helpers = {
  'browser': [browser_sources, 'glib-2.0'],
  'fetcher': [fetcher_sources, 'libcurl'],
  'painter': [painter_sources, 'pangocairo'],
}
foreach name, parts : helpers
  helper_libraries = [maths]
  foreach library : ['glib-2.0', 'jansson', parts[1]]
    helper_libraries += dependency(library, include_type: 'system')
  endforeach
  executable(
    'mitibench-' + name,
    parts[0],
    link_with: shared_code,
    dependencies: helper_libraries,
    include_directories: includes,
    install: true,
    install_dir: helper_folder,
  )
endforeach
executable(
  'mitibench-stand-in',
  stand_in_sources,
  dependencies: [maths, dependency('threads'), dependency('zlib', include_type: 'system')],
  include_directories: includes,
  override_options: ['optimization=2'],
  install: true,
  install_dir: helper_folder,
)
# QEMU loads it, and is not built with our sanitizers.
shared_module(
  'mitibench-qemu-plugin',
  qemu_plugin_sources,
  name_prefix: '',
  dependencies: dependency('dl'),
  include_directories: includes,
  override_options: ['optimization=2', 'b_sanitize=none'],
  install: true,
  install_dir: helper_folder,
)
commands = static_library('commands', cli_sources, dependencies: core)
executable('mitibench', 'src/programs/cli/main.c', link_with: commands, dependencies: core, install: true)

shared_folder = get_option('datadir')
custom_target(
  'manual',
  command: [
    executable('write-manual', manual_sources, link_with: commands, dependencies: core),
    '@OUTDIR@',
  ],
  output: ['man1', 'mitibench.bash', '_mitibench', 'mitibench.fish'],
  install: true,
  install_dir: [
    get_option('mandir'),
    shared_folder / 'bash-completion/completions',
    shared_folder / 'zsh' / get_option('zsh_functions'),
    shared_folder / 'fish/vendor_completions.d',
  ],
)
install_data('README.md', install_dir: docs_folder)
install_subdir('docs', install_dir: docs_folder)
install_subdir('examples', install_dir: docs_folder)

executable('forecast-thunks', 'bench/thunks/forecast.c', dependencies: core, build_by_default: false)
subdir('tests/unit')
subdir('tests/fuzz')

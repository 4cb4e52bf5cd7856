worker_sources = files(
  '../../base/cpus.c',
  'benchmark.c',
  'exchange.c',
  'main.c',
  'placement.c',
  'kernel/context_switch.c',
  'kernel/fault.c',
  'kernel/file_io.c',
  'kernel/futex.c',
  'kernel/loopback.c',
  'kernel/mmap.c',
  'kernel/null.c',
  'kernel/poll.c',
  'kernel/process.c',
  'kernel/signal.c',
  'kernel/stat.c',
  'kernel/thread.c',
  'kernel/working_set.c',
  'user/arithmetic.c',
  'user/cycles.c',
  'user/dispatch.c',
  'user/interpreter.c',
  'user/recursion.c',
  'user/sort.c',
  'user/store_forward.c',
)

# Both builds align alike, so that code placement is not mistaken for the cost of hardening.
worker_flags = ['-falign-functions=64']
hardening_choices = []

if host_machine.cpu_family() == 'x86_64'
  worker_sources += files(
    'x86_64/bhb_clear.c',
    'x86_64/callers.c',
    'x86_64/gather.c',
    'x86_64/ibpb.c',
    'x86_64/indirect_branch.c',
    'x86_64/lfence.c',
    'x86_64/random.c',
    'x86_64/return.c',
    'x86_64/rsb_fill.c',
    'x86_64/verw.c',
  )
  # The sequences push below the stack pointer and edit return addresses, which the red zone and
  # a shadow stack forbid. GCC also refuses thunks together with CET.
  worker_flags += ['-mno-red-zone', '-fcf-protection=none']
  hardening_choices = [['-mindirect-branch=thunk', '-mfunction-return=thunk'], ['-mretpoline']]
elif host_machine.cpu_family() == 'aarch64'
  worker_sources += files('aarch64/barriers.c', 'aarch64/bhb_clear.c')
  worker_flags += ['-mbranch-protection=none']
  hardening_choices = [['-mharden-sls=all', '-mbranch-protection=standard']]
endif

hardening_flags = []
foreach choice : hardening_choices
  if hardening_flags.length() == 0 and cc.has_multi_arguments(worker_flags + choice + ['-Werror'])
    hardening_flags = choice
  endif
endforeach

# The two names are equally long: the length of a program's path alone moves results.
worker_builds = {'ordinary': [], 'hardened': hardening_flags}

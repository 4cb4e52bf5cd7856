# Only Clang links these: see `./dev fuzz`.
fuzzers = []
foreach name : ['groups', 'input', 'journal', 'output', 'pasted', 'profile', 'state', 'sysfs', 'xml', 'yaml']
  fuzzers += executable(
    'fuzz-' + name, 'fuzz_' + name + '.c', 'fuzzing.c',
    dependencies: core,
    link_args: ['-fsanitize=fuzzer'],
    build_by_default: false,
  )
endforeach
alias_target('fuzzers', fuzzers)

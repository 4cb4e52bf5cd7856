foreach name : ['attribution', 'numbers', 'output', 'sensors', 'simulation', 'state', 'stats', 'units']
  program = executable(
    'test-' + name, 'test_' + name + '.c', dependencies: core, build_by_default: false,
  )
  test(name, program, protocol: 'tap', timeout: 900)
endforeach

title: Every built-in workload
budget: 3m
workloads: [syscall, memory, working-set, process, switch, loopback, user, instruction, control]

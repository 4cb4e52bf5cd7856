title: System calls, switches and the making of tasks
workloads: [syscall, memory, working-set, process, switch, ctx-clock, osbench, hackbench, stress-ng]

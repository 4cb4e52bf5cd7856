title: A spread of the built-in workloads that fits in a minute
budget: 35s
workloads:
  - syscall/null
  - syscall/read
  - syscall/stat
  - syscall/poll
  - memory/fault
  - process/fork
  - switch/process-same-cpu
  - loopback/tcp
  - working-set/128-pages
  - user
  - control

title: What 'estimate --calibration' takes its prices from
configs: [off, default]
workloads:
  - syscall/null
  - syscall/stat
  - syscall/poll
  - working-set/16-pages
  - working-set/128-pages
  - memory/fault
  - switch/process-same-cpu

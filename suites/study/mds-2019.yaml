title: The 34 results of the 2019 study of MDS on Haswell
configs: [no-verw, default]
workloads:
  - stress-ng/sem
  - stress-ng/sock
  - stress-ng/switch
  - stress-ng/msg
  - compilebench/create
  - sockperf
  - mcperf/get
  - mcperf/set
  - redis/set
  - openssl
  - postmark
  - pgbench
  - ctx-clock
  - ethr
  - glibc/ffs
  - glibc/ffsll
  - glibc/pthread-once
  - osbench
  - t-test1/2-threads
  - bork
  - build-linux
  - build-llvm
  - hackbench/32-process
  - gimp

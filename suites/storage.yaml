title: File systems and disks
workloads: [fio, fs-mark, postmark, compilebench, sqlite, osbench/files, bork]

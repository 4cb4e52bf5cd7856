title: Every workload that comes with mitibench
workloads: [built-in, kernel, network, storage, database, web, compile, desktop, openssl, glibc, t-test1]

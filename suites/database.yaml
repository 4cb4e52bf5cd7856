title: Databases and caches
workloads: [pgbench, redis, mcperf, sqlite]

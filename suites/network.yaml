title: The network stack, on loopback
workloads: [loopback, sockperf, ethr, stress-ng/sock]

title: Web servers
workloads: [nginx, apache, go/http]

title: Building software
workloads: [build-linux, build-gcc, build-llvm, go/build]

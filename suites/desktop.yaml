title: Browsing, pictures, video and archives
workloads: [firefox, gimp, darktable, vpxenc, tachyon, xz, zstd]

# The names that Phoronix Test Suite profiles give their dependencies, each with a workload's `needs`.
dependencies:
  build-utilities:
    cc: gcc
    c++: {debian: g++, fedora: gcc-c++, arch: gcc}
    make: make
    autoconf: autoconf
    automake: automake
  32bit-compatibility:
    /lib/ld-linux.so.2: {debian: libc6-i386, fedora: glibc.i686, arch: lib32-glibc}
  atlas-development:
    /usr/include/*/atlas|/usr/include/atlas: {debian: libatlas-base-dev, fedora: atlas-devel}
  autoconf:
    autoconf: autoconf
  bc:
    bc: bc
  bison:
    bison: bison
  blas-development:
    /usr/lib*/libblas.so|/usr/lib/*/libblas.so: {debian: libblas-dev, fedora: blas-devel, arch: blas}
  boost-development:
    /usr/include/boost/version.hpp: {debian: libboost-all-dev, fedora: boost-devel, arch: boost}
  bzip2-development:
    /usr/include/bzlib.h: {debian: libbz2-dev, fedora: bzip2-devel, arch: bzip2}
  cairo-development:
    /usr/include/cairo/cairo.h: {debian: libcairo2-dev, fedora: cairo-devel, arch: cairo}
  clang:
    clang: clang
  cmake:
    cmake: cmake
  cryptsetup:
    cryptsetup: {debian: cryptsetup-bin, fedora: cryptsetup, arch: cryptsetup}
  csh:
    csh: tcsh
  curl:
    curl: curl
    /usr/include/curl/curl.h|/usr/include/*/curl/curl.h: {debian: libcurl4-openssl-dev, fedora: libcurl-devel, arch: curl}
  dbench:
    dbench: dbench
  eigen:
    /usr/include/eigen3: {debian: libeigen3-dev, fedora: eigen3-devel, arch: eigen}
  expat:
    /usr/include/expat.h: {debian: libexpat1-dev, fedora: expat-devel, arch: expat}
  fftw3-development:
    /usr/include/fftw3.h: {debian: libfftw3-dev, fedora: fftw-devel, arch: fftw}
  fio:
    fio: fio
  flex:
    flex: flex
  fortran-compiler:
    gfortran: {debian: gfortran, fedora: gcc-gfortran, arch: gcc-fortran}
  freetype:
    /usr/include/freetype2: {debian: libfreetype-dev, fedora: freetype-devel, arch: freetype2}
  gawk:
    gawk: gawk
  gflags:
    /usr/include/gflags/gflags.h: {debian: libgflags-dev, fedora: gflags-devel, arch: gflags}
  git:
    git: git
  glew:
    /usr/include/GL/glew.h: {debian: libglew-dev, fedora: glew-devel, arch: glew}
  glibc-development:
    /usr/include/stdio.h: {debian: libc6-dev, fedora: glibc-devel, arch: glibc}
  glut:
    /usr/include/GL/glut.h: {debian: freeglut3-dev, fedora: freeglut-devel, arch: freeglut}
  gmp-library:
    /usr/include/gmp.h|/usr/include/*/gmp.h: {debian: libgmp-dev, fedora: gmp-devel, arch: gmp}
  golang:
    go: {debian: golang-go, fedora: golang, arch: go}
  gtk-development:
    /usr/include/gtk-2.0: {debian: libgtk2.0-dev, fedora: gtk2-devel, arch: gtk2}
  hdf5:
    h5cc: {debian: libhdf5-dev, fedora: hdf5-devel, arch: hdf5}
  java:
    javac: {debian: default-jdk-headless, fedora: java-latest-openjdk-devel, arch: jdk-openjdk}
  jpeg-development:
    /usr/include/jpeglib.h: {debian: libjpeg-dev, fedora: libjpeg-turbo-devel, arch: libjpeg-turbo}
  lapack-development:
    /usr/lib*/liblapack.so|/usr/lib/*/liblapack.so: {debian: liblapack-dev, fedora: lapack-devel, arch: lapack}
  libaio-development:
    /usr/include/libaio.h: {debian: libaio-dev, fedora: libaio-devel, arch: libaio}
  libevent:
    /usr/include/event.h: {debian: libevent-dev, fedora: libevent-devel, arch: libevent}
  libpng-development:
    /usr/include/png.h: {debian: libpng-dev, fedora: libpng-devel, arch: libpng}
  libtool:
    libtoolize: libtool
  libxml2:
    /usr/include/libxml2: {debian: libxml2-dev, fedora: libxml2-devel, arch: libxml2}
  maven:
    mvn: maven
  meson:
    meson: meson
  nasm:
    nasm: nasm
  nc:
    nc: {debian: netcat-openbsd, fedora: netcat, arch: openbsd-netcat}
  ncurses-development:
    /usr/include/ncurses.h: {debian: libncurses-dev, fedora: ncurses-devel, arch: ncurses}
  ninja:
    ninja: {debian: ninja-build, fedora: ninja-build, arch: ninja}
  node-npm:
    npm: npm
  numa-development:
    /usr/include/numa.h: {debian: libnuma-dev, fedora: numactl-devel, arch: numactl}
  openal-development:
    /usr/include/AL/al.h: {debian: libopenal-dev, fedora: openal-soft-devel, arch: openal}
  opencl:
    /usr/include/CL/cl.h: {debian: ocl-icd-opencl-dev, fedora: ocl-icd-devel, arch: opencl-headers}
  opencv:
    /usr/include/opencv4: {debian: libopencv-dev, fedora: opencv-devel, arch: opencv}
  openmpi-development:
    mpicc|/usr/lib64/openmpi/bin/mpicc: {debian: libopenmpi-dev openmpi-bin, fedora: openmpi-devel, arch: openmpi}
  openssl:
    openssl: openssl
  openssl-development:
    /usr/include/openssl/ssl.h: {debian: libssl-dev, fedora: openssl-devel, arch: openssl}
  p7zip:
    7z: {debian: p7zip-full, fedora: p7zip-plugins, arch: 7zip}
  7z:
    7z: {debian: p7zip-full, fedora: p7zip-plugins, arch: 7zip}
  pbzip2:
    pbzip2: pbzip2
  pcre:
    /usr/include/pcre.h: {debian: libpcre3-dev, fedora: pcre-devel, arch: pcre}
  perl:
    perl: perl
  pip3:
    pip3: {debian: python3-pip, fedora: python3-pip, arch: python-pip}
  pkg-config:
    pkg-config: {debian: pkgconf, fedora: pkgconf-pkg-config, arch: pkgconf}
  popt:
    /usr/include/popt.h: {debian: libpopt-dev, fedora: popt-devel, arch: popt}
  python:
    python3: {debian: python3, fedora: python3, arch: python}
    pip3: {debian: python3-pip, fedora: python3-pip, arch: python-pip}
  ruby:
    ruby: ruby
  rust:
    cargo: {debian: cargo, fedora: cargo, arch: rust}
  scons:
    scons: {debian: scons, fedora: python3-scons, arch: scons}
  sdl-development:
    /usr/include/SDL/SDL.h: {debian: libsdl1.2-dev, fedora: sdl12-compat-devel, arch: sdl12-compat}
  sdl2-development:
    /usr/include/SDL2/SDL.h: {debian: libsdl2-dev, fedora: SDL2-devel, arch: sdl2-compat}
  snappy:
    /usr/include/snappy.h: {debian: libsnappy-dev, fedora: snappy-devel, arch: snappy}
  sqlite3:
    sqlite3: {debian: sqlite3, fedora: sqlite, arch: sqlite}
  swig:
    swig: swig
  tcl:
    tclsh: tcl
  tiff:
    /usr/include/tiff.h|/usr/include/*/tiff.h: {debian: libtiff-dev, fedora: libtiff-devel, arch: libtiff}
  uuid:
    /usr/include/uuid/uuid.h: {debian: uuid-dev, fedora: libuuid-devel, arch: util-linux-libs}
  vulkan-development:
    /usr/include/vulkan/vulkan.h: {debian: libvulkan-dev, fedora: vulkan-loader-devel, arch: vulkan-headers}
  xorg-development:
    /usr/include/X11/Xlib.h: {debian: xorg-dev, fedora: libX11-devel, arch: libx11}
  yasm:
    yasm: yasm
  zlib-development:
    /usr/include/zlib.h: {debian: zlib1g-dev, fedora: zlib-devel, arch: zlib}

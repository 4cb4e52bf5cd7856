"""Makes the portable archives: python3 -m tools.make_archives SOURCE OUTPUT-FOLDER NAME.

The static programs take their libraries from one Debian release, whatever this machine runs. Debian
12 will not do, since its libxml2 would bring 30 MB of Unicode tables. The two programs that use the
host's C library are linked against the oldest one that Debian still serves.
"""

import pathlib
import re
import shutil
import subprocess
import sys
import tempfile
import urllib.parse

from tools.debian import unpacked

ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}
RELEASES = {"static": "trixie", "host-libc": "bullseye"}
LIBRARIES = {
    "static": ["libc6-dev", "libgio-2.0-dev", "libpcre2-dev", "libsysprof-capture-4-dev",
               "libjansson-dev", "libsqlite3-dev", "libyaml-dev", "libcsv-dev", "libgsl-dev",
               "libxml2-dev", "liblzma-dev", "libminizip-dev", "zlib1g-dev"],
    "host-libc": ["libc6-dev", "zlib1g-dev"]}
NEWEST_GLIBC = (2, 28)
HELPERS = "libexec/mitibench"


def quietly(*command: str | pathlib.Path) -> str:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode != 0:
        sys.exit(done.stdout[-6000:])
    return done.stdout


def cross_file(architecture: str, root: pathlib.Path) -> str:
    triplet = f"{architecture}-linux-gnu"
    libraries = f"{root}/usr/lib/{triplet}"
    # A cross compiler would look in its own C library before the sysroot.
    compiler = [f"{triplet}-gcc", f"--sysroot={root}", f"-B{libraries}", f"-L{libraries}",
                f"-isystem{root}/usr/include/{triplet}", f"-isystem{root}/usr/include",
                f"-Wl,-rpath-link,{libraries}"]
    return f"""
[binaries]
c = {compiler!r}
ar = '{triplet}-ar'
strip = '{triplet}-strip'
pkgconfig = 'pkg-config'
exe_wrapper = ['qemu-{architecture}', '-L', '{root}', '-E', 'LD_LIBRARY_PATH={libraries}']

[properties]
sys_root = '{root}'
pkg_config_libdir = '{libraries}/pkgconfig'
needs_exe_wrapper = true

[host_machine]
system = 'linux'
cpu_family = '{architecture}'
cpu = '{architecture}'
endian = 'little'
"""


def copy_licences(root: pathlib.Path, packages: list[str], folder: pathlib.Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    versions = dict(urllib.parse.unquote(line).split("_")[:2]
                    for line in (root / "packages").read_text().split())
    for package in packages:
        shutil.copy(root / "usr/share/doc" / package / "copyright",
                    folder / f"{package.removesuffix('-dev')}_{versions[package].split(':')[-1]}")
    # Debian's files point to these for the full texts.
    for name in "GPL-2", "GPL-3", "LGPL-2", "LGPL-2.1", "LGPL-3", "Apache-2.0":
        shutil.copy(f"/usr/share/common-licenses/{name}", folder)
    (folder / "README").write_text(
        "Each file LIBRARY_VERSION is the licence of a library linked into these programs,\n"
        "as built by Debian. https://snapshot.debian.org has the source of each version.\n")


def check_glibc(program: pathlib.Path) -> None:
    needed = re.findall(r"GLIBC_(\d+)\.(\d+)", quietly("readelf", "--version-info", program))
    if any((int(major), int(minor)) > NEWEST_GLIBC for major, minor in needed):
        sys.exit(f"{program.name} would not start on RHEL 8:\n{quietly('objdump', '-T', program)}")


def build(source: pathlib.Path, architecture: str, tree: pathlib.Path) -> None:
    for programs, release in RELEASES.items():
        print(f"Building the {programs} programs for {architecture}", file=sys.stderr)
        root = unpacked("libraries", release, ARCHITECTURES[architecture], LIBRARIES[programs])
        with tempfile.TemporaryDirectory() as work:
            pathlib.Path(work, "cross").write_text(cross_file(architecture, root))
            quietly("meson", "setup", f"{work}/build", source, f"--cross-file={work}/cross",
                    f"-Dprograms={programs}", "--prefix=/usr", "--strip", "-Ddebug=false")
            quietly("meson", "install", "-C", f"{work}/build", f"--destdir={work}/installed")
            shutil.copytree(f"{work}/installed/usr", tree, dirs_exist_ok=True)
        copy_licences(root, LIBRARIES[programs], tree / "share/doc/mitibench/licences")
    for program in (tree / HELPERS).iterdir():
        check_glibc(program)
    shutil.copy(source / "LICENSE", tree / "share/doc/mitibench")


def main(source: pathlib.Path, output: pathlib.Path, name: str) -> None:
    with tempfile.TemporaryDirectory() as work:
        trees = {each: pathlib.Path(work, f"{name}-linux-{each}") for each in ARCHITECTURES}
        for architecture, tree in trees.items():
            build(source, architecture, tree)
        for architecture, tree in trees.items():
            # --ssh and --slurm send these to machines of the other architecture.
            for other in set(ARCHITECTURES) - {architecture}:
                shutil.copytree(trees[other] / HELPERS, tree / HELPERS / other,
                                ignore=shutil.ignore_patterns(*ARCHITECTURES))
            quietly("tar", "-czf", output / f"{tree.name}.tar.gz", "--sort=name", "--owner=0",
                    "--group=0", "--mode=a+rX,go-w", "-C", work, tree.name)


if __name__ == "__main__":
    main(pathlib.Path(sys.argv[1]).resolve(), pathlib.Path(sys.argv[2]).resolve(), sys.argv[3])

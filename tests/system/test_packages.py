"""What users install: the archives, the Debian package, the RPMs and `meson install`."""

import json
import os
import pathlib
import re
import shutil
import stat
import tempfile

import pytest

from harness import (BUILD, ROOT, measure, mitibench, printing, prose, results,
                     with_files_replaced, write)
from kernels import emulated
from packages import RUN, call, package, unpack_archive
from servers import make_ssh_keys, private_network, sshd_command

NOBODY = dict(user=65534, group=65534, extra_groups=[]) if os.geteuid() == 0 else {}


@pytest.fixture
def open_folder():
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o1777)
        yield pathlib.Path(folder)


def check_an_ordinary_user_can_run(program, folder, picture="r.png"):
    done = mitibench(*RUN.split(), program=program, cwd=folder,
                     env={"HOME": str(folder), "PATH": "/usr/bin:/bin"}, **NOBODY)
    assert "user/interpreter" in done.stdout
    mitibench("report", "r.mitibench", "-o", picture, program=program, cwd=folder, **NOBODY)
    assert "study/mds-2019" in mitibench("list", program=program, cwd=folder, **NOBODY).stdout


def test_an_installation_works_wherever_it_is_moved(open_folder):
    call("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", open_folder / "staged")
    check_an_ordinary_user_can_run(next(open_folder.glob("staged/**/bin/mitibench")), open_folder)


def without_libraries(*names):
    """A prefix under which these files are gone from the folder of libraries."""
    folder = os.path.dirname(os.path.realpath(call("cc", "-print-file-name=libjansson.a").strip()))
    over = tempfile.mkdtemp(dir=".")
    for name in names:
        os.mknod(f"{over}/{name}", stat.S_IFCHR)  # which an overlay takes as a removal
    return [*with_files_replaced({})[:4],
            f'mount -t overlay -o lowerdir={over}:{folder} none {folder} && exec "$@"', "sh"]


def test_without_static_libraries_guests_and_other_machines_still_work(kernel, tmp_path):
    call(*without_libraries("libjansson.a", "libgsl.a"), "sh", "-ec",
         f"meson setup -Doptimization=0 shared {ROOT}; meson install -C shared --destdir $PWD/put")
    program = pathlib.Path("put/usr/local/bin/mitibench").resolve()
    assert "libjansson" in call("ldd", "put/usr/local/libexec/mitibench/mitibench-agent")
    document = measure("syscall/null", "-c", "default", *emulated(kernel), "--rounds", 1,
                       "--trials", 1, *printing("echo value 7"), program=program, timeout=900)
    assert results(document)["default"]["n"] == 1 and results(document, 1)["default"]["mean"] == 7

    options = make_ssh_keys("keys")
    loaded = re.findall(r"lib(?:gsl|jansson)\S*(?= =>)", call("ldd", program))
    hide = without_libraries(*loaded)[4].partition(" &&")[0]
    with private_network(f"{hide}; {sshd_command(tmp_path / 'keys')} "
                         "-o ListenAddress=127.0.0.1:2222 "
                         f"-o 'SetEnv XDG_CACHE_HOME={tmp_path}/remote'") as inside:
        mitibench("run", "syscall/null", "-c", "a:", "--rounds", 2, "--ssh", "one", *options,
                  through=inside, program=program)


def test_the_package_built_from_the_source_archive_passes_lintian_and_runs(open_folder):
    call("lintian", "--fail-on", "error,warning", "--allow-root", package("mitibench_*.deb"))
    call("dpkg-deb", "--extract", package("mitibench_*.deb"), open_folder / "root")
    check_an_ordinary_user_can_run(open_folder / "root/usr/bin/mitibench", open_folder)


def install_rpm(path, root):
    call("rpm", "--install", "--nodeps", "--root", root, path)
    assert call("rpm", "--root", root, "--verify", "--nodeps", "mitibench") == ""
    return root / "usr/bin/mitibench"


@pytest.mark.skipif(os.geteuid() != 0, reason="rpm changes its root")
def test_the_portable_rpm_installs_and_runs(open_folder):
    program = install_rpm(package("*.portable.x86_64.rpm"), open_folder / "root")
    check_an_ordinary_user_can_run(program, open_folder, "r.svg")
    assert call("rpm", "-qp", "--qf", "%{ARCH}", package("*.portable.aarch64.rpm")) == "aarch64"


@pytest.mark.skipif(os.geteuid() != 0, reason="rpm changes its root")
def test_the_rpm_builds_from_the_source_archive(open_folder):
    call("rpmbuild", "-tb", "--nodeps", "--define", f"_topdir {os.getcwd()}/rpm",
         package("mitibench-*[0-9].[0-9].tar.gz"))
    program = install_rpm(next(pathlib.Path("rpm/RPMS").glob("*/mitibench-[0-9]*.rpm")),
                          open_folder / "root")
    check_an_ordinary_user_can_run(program, open_folder)


@pytest.mark.skipif(os.geteuid() != 0, reason="it makes a root of its own")
def test_the_archive_runs_in_a_root_that_holds_nothing_else(open_folder):
    unpack_archive("x86_64", open_folder / "any where")
    for name in "proc", "sys", "dev", "tmp":
        (open_folder / name).mkdir()
    (open_folder / "tmp").chmod(0o1777)
    shutil.copy(ROOT / "examples/mds-haswell-2019.csv", open_folder / "tmp")
    write(open_folder / "tmp/odd.xml",
          '<?xml version="1.0" encoding="KOI8-R"?><PhoronixTestSuite/>')
    enter = ["unshare", "-m", "sh", "-ec",
             f'for tree in proc sys dev; do mount --rbind /$tree {open_folder}/$tree; done; '
             f'exec env -i $(command -v unshare) -R {open_folder} -w /tmp -S 65534 -G 65534 "$@"',
             "sh"]

    def alone(*arguments, status=0):
        done = mitibench(*arguments, program="/any where/bin/mitibench", through=enter,
                         status=status)
        return done.stderr if status else done.stdout

    ours = json.loads(mitibench("status", "--json").stdout)
    assert json.loads(alone("status", "--json"))["mechanisms"] == ours["mechanisms"]
    assert "95% interval" in prose(alone(*RUN.split()))
    assert json.loads(alone("estimate", "syscall/null", "--json"))
    for result in "r.mitibench", "mds-haswell-2019.csv":
        assert alone("report", result) == mitibench("report", result,
                                                    cwd=open_folder / "tmp").stdout
    assert "<html" in alone("report", "r.mitibench", "--format", "html")
    assert "<svg" in alone("report", "r.mitibench", "--format", "svg")
    assert "write SVG or HTML" in prose(alone("report", "r.mitibench", "-o", "r.png", status=2))
    assert "KOI8-R" in alone("report", "odd.xml", status=2)
    licences = os.listdir(open_folder / "any where/share/doc/mitibench/licences")
    assert {"libc6", "libgsl", "libjansson", "libxml2", "LGPL-2.1"} <= {
        name.partition("_")[0] for name in licences}

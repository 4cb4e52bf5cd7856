"""What users install: the source archive, the Debian package and `meson install`."""

import os
import pathlib
import shutil
import stat
import subprocess
import tempfile

import pytest

from harness import BUILD, ROOT, mitibench, with_files_replaced


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


@pytest.fixture
def open_folder():
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o1777)
        yield pathlib.Path(folder)


def check_an_ordinary_user_can_run(program, folder):
    user = dict(user=65534, group=65534, extra_groups=[]) if os.geteuid() == 0 else {}
    done = mitibench("run", "syscall/null", "user/interpreter", "-c", "plain:", "-c",
                     "hardened-build", "--rounds", 2, "-o", "r.mitibench", program=program,
                     cwd=folder, env={"HOME": str(folder), "PATH": "/usr/bin:/bin"}, **user)
    assert "user/interpreter" in done.stdout
    mitibench("report", "r.mitibench", "-o", "r.png", program=program, cwd=folder, **user)
    assert "study/mds-2019" in mitibench("list", program=program, cwd=folder, **user).stdout


def test_an_installation_works_wherever_it_is_moved(open_folder):
    call("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", open_folder / "staged")
    check_an_ordinary_user_can_run(next(open_folder.glob("staged/**/bin/mitibench")), open_folder)


def test_without_a_static_library_all_but_guests_works():
    archive = os.path.realpath(call("cc", "-print-file-name=libjansson.a").strip())
    folder = os.path.dirname(archive)
    os.mkdir("over")
    os.mknod("over/libjansson.a", stat.S_IFCHR)  # which an overlay takes as a removal
    call(*with_files_replaced({}), "sh", "-ec",
         f"mount -t overlay -o lowerdir=over:{folder} none {folder}; "
         f"meson setup -Doptimization=0 shared {ROOT}; ninja -C shared")
    program = pathlib.Path("shared/mitibench").resolve()
    mitibench("run", "syscall/null", "-c", "a:", "--rounds", 2, program=program)
    assert "static GLib" in mitibench("run", "--on", "guest", program=program, status=2).stderr


def test_the_package_built_from_the_source_archive_passes_lintian_and_runs(open_folder):
    call("git", "clone", "--quiet", ROOT.as_uri(), "clone")
    call("clone/dev", "package")
    package = next(pathlib.Path("clone/build-package").glob("mitibench_*.deb"))
    call("lintian", "--fail-on", "error,warning", "--allow-root", package)
    call("dpkg-deb", "--extract", package, open_folder / "root")
    shutil.rmtree("clone")
    check_an_ordinary_user_can_run(open_folder / "root/usr/bin/mitibench", open_folder)

"""Ordinary programs from Debian's sources, built with the kernel's thunks."""

import dataclasses
import os
import pathlib
import shutil
import struct
import subprocess
import time

from bench.thunks.case import Case
from bench.thunks.kernel import shell
from bench.thunks.variants import FLAGS, HERE, Variants, write_variants
from tests.system.kernels import CACHE

FOLDER = CACHE / "thunked-programs"
RUNS = 150
CONFIGURE = './configure CFLAGS="$CFLAGS" LDFLAGS="$THUNKS"; make; cp'
LUA = ("local t = {} for i = 1, 12000 do t[i] = ('x'):rep(i % 7) .. (i * 7919 % 1000) end "
       "table.sort(t) local n = 0 for _, s in ipairs(t) do n = n + #s:gsub('1', 'ab') end")
AWK = ('BEGIN { for (i = 0; i < 30000; i++) { k = substr("abcdefgh", i % 5 + 1, 3) i % 97; '
       "n[k] += length(k) * 2 } for (k in n) s += n[k] }")
SHELL = "i=0; while [ $i -lt 6000 ]; do case $i in *7) s=${s#?}x;; esac; i=$((i + 1)); done"
SCHEME = "(define (f n) (if (< n 2) n (+ (f (- n 1)) (f (- n 2))))) (f 19)"


@dataclasses.dataclass
class Program:
    package: str
    build: str  # leaves ./program
    arguments: list[str]
    text: str = ""  # its standard input


PROGRAMS = [
    Program("lua5.4", "rm src/luac.c; cc $CFLAGS src/*.c $THUNKS -lm -o program", ["-e", LUA]),
    Program("mawk", f"{CONFIGURE} mawk program", [AWK]),
    Program("dash", f"[ -x configure ] || ./autogen.sh; {CONFIGURE} src/dash program",
            ["-c", SHELL]),
    Program("bc", f"export MAKEFLAGS='MAKEINFO=true SUBDIRS=lib\\ bc'; {CONFIGURE} bc/bc program",
            ["-q"], "for (i = 0; i < 15000; i++) s = (s + i * i) % 977; s\n"),
    Program("sed", f"{CONFIGURE} sed/sed program", ["-E", r"s/([0-9])([0-9])/\2\1/g"],
            "".join(f"line {number * 7919}\n" for number in range(4000))),
    Program("original-awk", "bison -d -o awkgram.tab.c awkgram.y; "
            'make CFLAGS="$CFLAGS" ALLOC="$THUNKS" CC=cc HOSTCC="cc $THUNKS"; cp a.out program',
            [AWK]),
    Program("lua5.1", "rm src/luac.c; cc $CFLAGS src/*.c $THUNKS -lm -o program", ["-e", LUA]),
    Program("tinyscheme", "cc $CFLAGS -DUSE_DL=0 scheme.c $THUNKS -lm -o program", ["-c", SCHEME]),
]


def source_options() -> str:
    """For apt-get: the sources of this machine's Debian release, leaving apt's own lists alone."""
    apt = FOLDER / "apt"
    options = (f"-o Dir::Etc::sourcelist={apt}/sources.list -o Dir::Etc::sourceparts=- "
               f"-o Dir::State::lists={apt}/lists -o Dir::Cache={apt}")
    if not (apt / "updated").exists():
        (apt / "lists/partial").mkdir(parents=True, exist_ok=True)
        (apt / "sources.list").write_text(subprocess.check_output(
            ["apt-get", "indextargets", "--format", "deb-src $(REPO_URI) $(RELEASE) main",
             "Label: Debian", "Component: main", "Identifier: Packages"], text=True))
        shell(f"apt-get {options} update; touch updated", apt)
    return options


def build(program: Program) -> Variants:
    folder = FOLDER / program.package
    variants = Variants.within(folder)
    if not variants.counting.exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        shell(f"""
            cc -O2 -r {HERE}/thunks.S {HERE}/share_counts.c -o thunks.o
            export CFLAGS='-O2 {FLAGS}' THUNKS=$PWD/thunks.o
            apt-get {source_options()} source --download-only {program.package}
            mkdir source
            cd source
            tar -xf $(ls ../*.orig.tar.* | grep -v asc$) --strip-components 1
            {program.build}
        """, folder)
        write_variants(folder / "source/program", variants)
    return variants


def seconds_of(path: pathlib.Path, program: Program, **environment: str) -> float:
    with open("input") as text:
        started = time.perf_counter()
        subprocess.run([path, *program.arguments], stdin=text, stdout=subprocess.DEVNULL,
                       stderr=subprocess.DEVNULL, env={**os.environ, **environment}, check=True,
                       cwd=path.parent / "source")
        return time.perf_counter() - started


def measure() -> list[Case]:
    built = [(program, build(program)) for program in PROGRAMS]
    cases = []
    for program, variants in built:
        pathlib.Path("input").write_text(program.text)
        counts = pathlib.Path("counts").resolve()
        counts.write_bytes(bytes(4096))
        seconds_of(variants.counting, program, THUNK_COUNTS=str(counts))
        cases.append(Case(program.package, float("inf"), float("inf"),
                          *struct.unpack_from("QQ", counts.read_bytes())))
    # A busy neighbour slows many runs in a row, so the programs take turns.
    for _ in range(RUNS):
        for case, (program, variants) in zip(cases, built):
            pathlib.Path("input").write_text(program.text)
            case.plain = min(case.plain, seconds_of(variants.plain, program))
            case.paying = min(case.paying, seconds_of(variants.paying, program))
    return cases

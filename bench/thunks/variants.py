"""Three variants of one binary, patched in place as the kernel patches itself at boot.

The code's layout is the same in all three, so only the thunks can differ in time.
"""

import dataclasses
import pathlib
import re
import shutil
import subprocess

HERE = pathlib.Path(__file__).resolve().parent
FLAGS = ("-fno-jump-tables -mfunction-return=thunk-extern -mindirect-branch=thunk-extern "
         "-mindirect-branch-register -fcf-protection=none -mno-red-zone")
REGISTERS = "rax rcx rdx rbx rsp rbp rsi rdi r8 r9 r10 r11 r12 r13 r14 r15".split()
CALL, JUMP = 0xe8, 0xe9
SITE_BYTES = 5


@dataclasses.dataclass
class Variants:
    plain: pathlib.Path
    paying: pathlib.Path
    counting: pathlib.Path

    @classmethod
    def within(cls, folder: pathlib.Path) -> "Variants":
        # The names are equally long: the length of a program's path alone moves results.
        return cls(folder / "plain", folder / "payed", folder / "count")


def plain_instruction(opcode: int, thunk: str) -> bytes:
    if thunk == "return_thunk":
        return b"\xc3".ljust(SITE_BYTES, b"\xcc")
    number = REGISTERS.index(thunk.removeprefix("indirect_thunk_"))
    prefix, padding = (b"\x41", b"\x66\x90") if number >= 8 else (b"", b"\x0f\x1f\x00")
    return prefix + bytes([0xff, (0xd0 if opcode == CALL else 0xe0) | number & 7]) + padding


def write_variants(binary: pathlib.Path, variants: Variants) -> None:
    listing = subprocess.check_output(["objdump", "-dF", "--no-show-raw-insn", binary], text=True)
    symbols = subprocess.check_output(["nm", binary], text=True)
    counters = {name: int(address, 16)
                for address, name in re.findall(r"^(\w+) \w counting_(\w+)$", symbols, re.M)}
    plain, counting = bytearray(binary.read_bytes()), bytearray(binary.read_bytes())
    shift = 0
    for line in listing.splitlines():
        if function := re.match(r"(\w+) <.*> \(File Offset: 0x(\w+)\):", line):
            shift = int(function[2], 16) - int(function[1], 16)
        elif site := re.match(r" *(\w+):\t(?:call|j\w+) +\w+ <__x86_(\w+_thunk\w*)>", line):
            address = int(site[1], 16)
            start, end = address + shift, address + shift + SITE_BYTES
            assert plain[start] in (CALL, JUMP), line
            plain[start:end] = plain_instruction(plain[start], site[2])
            distance = counters[site[2]] - address - SITE_BYTES
            counting[start + 1:end] = distance.to_bytes(4, "little", signed=True)
    shutil.copy(binary, variants.paying)
    for path, code in (variants.plain, plain), (variants.counting, counting):
        path.write_bytes(code)
        path.chmod(0o755)

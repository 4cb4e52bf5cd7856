"""The manual pages and completions, in man and in the real shells."""

import os
import re
import subprocess

import pytest

from harness import BUILD, mitibench

PATH = {**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"}


def test_each_command_has_a_page_with_all_its_options():
    commands = re.findall(r"^  (\w+) ", mitibench("--help").stdout, re.M)
    assert "attribute" in commands
    for command in commands:
        shown = subprocess.run(["groff", "-man", "-ww", "-Tascii", "-P-cbou",
                                BUILD / "man1" / f"mitibench-{command}.1"],
                               capture_output=True, text=True, check=True)
        assert not shown.stderr
        options = re.findall(r"^  (?:-\w,|   ) (--\S+)", mitibench(command, "-h").stdout, re.M)
        assert options and set(options) <= set(shown.stdout.split())


def in_bash(line):
    script = (f'source {BUILD}/mitibench.bash; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); '
              '_mitibench mitibench "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"')
    return ["bash", "-c", script, "bash", *line.split()]


def in_fish(line):
    return ["fish", "-c", f"source {BUILD}/mitibench.fish; complete -C '{line}'"]


def in_zsh(line):
    """zsh completes only on a terminal, and the line is then echoed, not run."""
    return ["zsh", "-fc", f"""
        zmodload zsh/zpty; zpty shell zsh -f
        zpty -w shell 'fpath=({BUILD} $fpath); autoload compinit; compinit -uD'
        zpty -w shell 'mitibench() {{ [[ $1 = list ]] && command mitibench $@ || echo $@ END$? }}'
        zpty -w shell $'{line}\\t'
        zpty -r shell seen '*END1*'; zpty -d shell; print -r -- $seen"""]


@pytest.mark.parametrize("shell", [in_bash, in_fish, in_zsh])
@pytest.mark.parametrize("line, word", [
    ("mitibench attr", "attribute"), ("mitibench report --fail-o", "--fail-over"),
    ("mitibench run --on reb", "reboot"), ("mitibench run -c hardened-bu", "hardened-build"),
    ("mitibench run user/interp", "user/interpreter")])
def test_completion(shell, line, word, tmp_path):
    shown = subprocess.check_output(shell(line), text=True, timeout=120,
                                    env={**PATH, "HOME": str(tmp_path)})
    assert word in shown

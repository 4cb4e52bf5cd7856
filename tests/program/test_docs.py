"""The README and the manual say what the program does. tests/system has the slower guides."""

import json
import os
import re
import shutil

import pytest

from harness import BUILD, ROOT, mitibench
from shown_commands import first_missing, follow, steps_of

PAGES = [path.relative_to(ROOT).as_posix() for path in
         [ROOT / "README.md", ROOT / "examples/README.md", *sorted(ROOT.glob("docs/**/*.md"))]]
FOLLOWED_IN_SYSTEM_TESTS = {"docs/guides/operator.md", "docs/guides/kernels.md",
                            "docs/guides/by-hand.md", "docs/attribute.md"}


@pytest.mark.parametrize("page", [
    page for page in PAGES
    if "```console" in (ROOT / page).read_text() and page not in FOLLOWED_IN_SYSTEM_TESTS])
def test_the_commands_print_what_the_page_shows(page):
    steps = steps_of(page)
    needs_mitigations = any(re.search("status|estimate", step.command) for step in steps)
    if needs_mitigations and not json.loads(mitibench("status", "--json").stdout)["mechanisms"]:
        pytest.skip("this machine pays for no mitigation")
    shutil.copytree(ROOT / "examples", "examples")
    follow(steps, {**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"})


@pytest.mark.parametrize("printed, missing", [
    ("On EPYC, it adds 43% to dd.\nWarning: busy.\n\nTEST   COST\ndd +43%", None),
    ("On Xeon, it costs 5% to dd.\n\nTEST COST", "it adds"),
    ("On Xeon, it now adds 5% to dd.\n\nTEST COST", "it adds"),
    ("On Xeon, it adds 5% to dd.\n\nTEST UNIT COST", "TEST COST"),
    ("TEST COST\n\nOn Xeon, it adds 5% to dd.", "TEST COST")])
def test_other_numbers_pass_and_other_words_do_not(printed, missing):
    found = first_missing("On Xeon, it adds 5.9% to dd.\n\nTEST  COST\n...\n", printed)
    assert (found and found.lstrip(", ")) == missing


def test_every_command_line_has_flags_that_exist():
    lines = [line for page in PAGES for line in re.findall(
        r"(?:^(?:\$ )?(?:sudo |exec )?|`)mitibench ([a-z]+ [^`\n]*)",
        (ROOT / page).read_text().replace("\\\n", " "), re.M)]
    lines = [line for line in lines if " -" in line]
    helps = {name: mitibench("help", name).stdout for name in {line.split()[0] for line in lines}}
    assert len(lines) > 50
    for line in lines:
        # What stands in quotes is another program's command.
        own = re.sub(r'"[^"]*"', "", re.split(" -- | # ", line)[0])
        for flag in re.findall(r" (--?[a-z][a-z-]*)", own):
            assert re.search(rf" {flag}\b(?!-)", helps[line.split()[0]]), line


@pytest.mark.parametrize("page", sorted(FOLLOWED_IN_SYSTEM_TESTS))
def test_a_file_that_root_wrote_is_written_again_as_root(page):
    """The system tests follow these pages as root, and so cannot tell."""
    owned = set()
    for step in steps_of(page):
        written = set(re.findall(r" -o (\S+)", step.command))
        if step.command.startswith("sudo "):
            owned |= written
        else:
            assert not written & owned, step.command


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", (ROOT / page).read_text()):
        target = (ROOT / page).parent / path if path else ROOT / page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-")
                              for each in headings], f"{path}#{anchor}"

import re

from harness import ROOT


def test_each_folder_includes_only_those_above_it_in_the_architectures_table():
    table = (ROOT / "docs/architecture.md").read_text().split("| Folder of")[1].split("\n\n")[0]
    order = [name for row in table.splitlines()[2:]
             for name in re.findall(r"`(\w+)`", row.split("|")[1])]
    for path in ROOT.glob("src/*/**/*.[ch]"):
        allowed = order[:order.index(path.relative_to(ROOT).parts[1]) + 1]
        assert set(re.findall(r'#include "(\w+)/', path.read_text())) <= set(allowed), path

"""Writes profiles and suites in the Phoronix Test Suite's format."""

import pathlib
from typing import Any
from xml.sax.saxutils import escape


def elements(tree: Any) -> str:
    """A dict is child elements, and a list repeats its element."""
    if not isinstance(tree, dict):
        return escape(str(tree))
    return "".join(f"<{name}>{elements(each)}</{name}>\n" for name, value in tree.items()
                   for each in (value if isinstance(value, list) else [value]))


def write_xml(path: pathlib.Path, tree: Any) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text('<?xml version="1.0"?>\n' + elements({"PhoronixTestSuite": tree}))


def menu(identifier: str, entries: dict[str, str], **more: Any) -> dict[str, Any]:
    return {"DisplayName": identifier.title(), "Identifier": identifier, **more,
            "Menu": {"Entry": [{"Name": name, "Value": value} for name, value in entries.items()]}}


def profile(script: str, name: str = "demo", results: Any = None, install: str = "",
            information: Any = None, about: Any = None, settings: Any = None,
            downloads: Any = None, **scripts: str) -> pathlib.Path:
    """Makes repository/local/NAME-1.0.0, whose executable is `script`."""
    folder = pathlib.Path(f"repository/local/{name}-1.0.0")
    write_xml(folder / "test-definition.xml", {
        "TestInformation": {"Title": name.title(), "AppVersion": "2", "ResultScale": "Points",
                            "Proportion": "HIB", **(information or {})},
        "TestProfile": {"Version": "1.0.0", "SupportedPlatforms": "Linux, BSD", **(about or {})},
        "TestSettings": settings or {}})
    write_xml(folder / "results-definition.xml",
              results or {"ResultsParser": {"OutputTemplate": "Score: #_RESULT_#"}})
    if downloads:
        write_xml(folder / "downloads.xml", {"Downloads": {"Package": downloads}})
    scripts["install"] = (f"{install}\ncat > {name} <<'EOF'\n#!/bin/sh\n{script}\nEOF\n"
                          f"chmod +x {name}\n")
    for script_name, text in scripts.items():
        (folder / f"{script_name.replace('support_', 'support-')}.sh").write_text(text)
    return folder


def suite(name: str, entries: list[dict[str, str]]) -> pathlib.Path:
    folder = pathlib.Path(f"repository/local/{name}-1.0.0")
    write_xml(folder / "suite-definition.xml",
              {"SuiteInformation": {"Title": name}, "Execute": entries})
    return folder

"""The licences that go with a program: ours, and those of all that it links."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from . import cargo
from .archive import Entry

LICENCE_FILE = re.compile(r"(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)
RULE = "=" * 100
OPENING = """\
backlog-mcp for {target} links Rust's standard library (MIT OR Apache-2.0, The Rust Project Developers)
and the crates below. The source of each is published as a crate of that name and version.
The licence texts that they carry follow the list.
"""


def entries(target: str) -> list[Entry]:
    return [
        Entry("LICENSE", Path("LICENSE").read_bytes()),
        Entry("THIRD-PARTY-LICENSES.txt", third_party(target).encode()),
    ]


def third_party(target: str) -> str:
    listing = []
    # Most crates carry the same few texts, so each is given once.
    carriers: dict[str, list[str]] = defaultdict(list)
    for crate in sorted(cargo.linked_crates(target), key=lambda crate: (crate["name"], crate["version"])):
        name = f"{crate['name']} {crate['version']}"
        texts = licence_texts(crate)
        if not crate["license"] and not texts:
            raise SystemExit(f"error: {name} states no licence, so it cannot be shipped")
        line = f"{name}: {crate['license'] or 'see its text'}"
        if not texts:
            credit = ", ".join(filter(None, [*crate["authors"], crate["repository"]]))
            line += f" (carries no text of its own; {credit})"
        listing.append(line)
        for text in texts:
            carriers[text].append(name)
    sections = [f"{RULE}\n{', '.join(names)}\n{RULE}\n\n{text}\n" for text, names in carriers.items()]
    return "\n".join([OPENING.format(target=target), *listing, "", *sections])


def licence_texts(crate: dict[str, Any]) -> list[str]:
    """From any depth, since code and data that a crate took from elsewhere bring their own."""
    folder = Path(crate["manifest_path"]).parent
    files = {
        file
        for file in folder.rglob("*")
        if file.is_file() and file.suffix != ".rs" and any(map(LICENCE_FILE.match, file.relative_to(folder).parts))
    }
    if crate["license_file"]:
        files.add(folder / crate["license_file"])
    return sorted({file.read_text(encoding="utf-8", errors="replace").strip() for file in files})

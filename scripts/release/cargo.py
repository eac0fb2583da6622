"""What Cargo knows about this package."""

import json
import tomllib
from pathlib import Path
from typing import Any

from . import tools


def package() -> dict[str, Any]:
    """The [package] table of Cargo.toml."""
    table: dict[str, Any] = tomllib.loads(Path("Cargo.toml").read_text(encoding="utf-8"))["package"]
    return table


def host() -> str:
    return tools.output("rustc", "--print", "host-tuple").strip()


def metadata(target: str) -> dict[str, Any]:
    found: dict[str, Any] = json.loads(
        tools.output("cargo", "metadata", "--locked", "--format-version=1", f"--filter-platform={target}")
    )
    return found


def linked_crates(target: str) -> list[dict[str, Any]]:
    """The metadata of each dependency that a program for the target links: no test, build or macro crate."""
    tree = tools.output(
        "cargo", "tree", "--locked", f"--target={target}", "--edges=normal,no-proc-macro", "--prefix=none"
    )
    # Each line starts as "serde v1.0.230".
    linked = {" ".join(line.split()[:2]) for line in tree.splitlines()}
    found = metadata(target)
    return [
        crate
        for crate in found["packages"]
        if f"{crate['name']} v{crate['version']}" in linked and crate["id"] not in found["workspace_members"]
    ]

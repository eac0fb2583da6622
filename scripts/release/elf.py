"""Whether a Linux program can start on Amazon Linux 2023, which both Lambda and CloudShell run."""

import re
from pathlib import Path

from . import tools

AL2023_GLIBC = (2, 34)
# The machine field of an ELF header, and Rust's name for it.
PROCESSORS = {62: "x86_64", 183: "aarch64"}


def glibc_needed(program: Path, target: str) -> tuple[int, int]:
    """Fails unless it is a program for the target. One that links no glibc needs 0.0."""
    with program.open("rb") as file:
        header = file.read(20)
    processor = PROCESSORS.get(int.from_bytes(header[18:], "little"))
    if not header.startswith(b"\x7fELF") or processor != target.split("-")[0]:
        raise SystemExit(f"error: {program} is not a program for {target}")

    needs = tools.output("readelf", "--version-info", "--wide", str(program))
    versions = [(int(major), int(minor)) for major, minor in re.findall(r"GLIBC_(\d+)\.(\d+)", needs)]
    if not versions and target.endswith("-gnu"):
        raise SystemExit(f"error: readelf shows no glibc version in {program}, so it cannot be checked")
    return max(versions, default=(0, 0))


def describe(program: Path, needed: tuple[int, int]) -> str:
    return f"{program} needs glibc {dotted(needed)}; Amazon Linux 2023 has {dotted(AL2023_GLIBC)}"


def require_fit(program: Path, target: str) -> None:
    needed = glibc_needed(program, target)
    if needed > AL2023_GLIBC:
        raise SystemExit(f"error: {describe(program, needed)}. cargo-lambda links against an older one.")
    print(describe(program, needed))


def dotted(version: tuple[int, int]) -> str:
    return ".".join(map(str, version))

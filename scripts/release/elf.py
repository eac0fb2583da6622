"""Whether a Linux program can start on Amazon Linux 2023, which both Lambda and CloudShell run."""

import re
from pathlib import Path

from . import tools

AL2023_GLIBC = (2, 34)
# The machine field of an ELF header, and Rust's name for it.
PROCESSORS = {62: "x86_64", 183: "aarch64"}


def require_fit(program: Path, target: str) -> None:
    with program.open("rb") as file:
        header = file.read(20)
    processor = PROCESSORS.get(int.from_bytes(header[18:], "little"))
    if not header.startswith(b"\x7fELF") or processor != target.split("-")[0]:
        raise SystemExit(f"error: {program} is not a program for {target}")

    needs = tools.output("readelf", "--version-info", "--wide", str(program))
    versions = [(int(major), int(minor)) for major, minor in re.findall(r"GLIBC_(\d+)\.(\d+)", needs)]
    if not versions and target.endswith("-gnu"):
        raise SystemExit(f"error: readelf shows no glibc version in {program}, so it cannot be checked")
    if versions and max(versions) > AL2023_GLIBC:
        raise SystemExit(
            f"error: {program} needs glibc {dotted(max(versions))}, but Amazon Linux 2023 has {dotted(AL2023_GLIBC)}. "
            "Build the bootstrap with `sam build`, and the local program on an older system, such as Debian 12."
        )
    if versions:
        print(f"{program.name} needs glibc {dotted(max(versions))}; Amazon Linux 2023 has {dotted(AL2023_GLIBC)}")


def dotted(version: tuple[int, int]) -> str:
    return ".".join(map(str, version))

"""The local program for one target: as an archive, and as an MCPB bundle for Claude Desktop."""

import json
from pathlib import Path

from . import cargo, elf, licences, tools
from .archive import Entry, as_tar_gz, as_zip

# A word of a Rust target, and MCPB's name for that system.
PLATFORMS = {"linux": "linux", "darwin": "darwin", "windows": "win32"}
# Claude Desktop on macOS is reported to unpack every file at mode 0600, so no file of the bundle can be the command.
# The program's path arrives as $0, where its spaces and quotes are no part of the script.
MAKE_RUNNABLE_AND_RUN = '[ -x "$0" ] || /bin/chmod u+x "$0"; exec "$0" "$@"'


def platform(target: str) -> str:
    for word in target.split("-"):
        if word in PLATFORMS:
            return PLATFORMS[word]
    raise SystemExit(f"error: {target} is no target for Linux, macOS or Windows, such as aarch64-apple-darwin")


def file_name(target: str) -> str:
    return "backlog-mcp.exe" if platform(target) == "win32" else "backlog-mcp"


def build(target: str) -> Path:
    options = ["--locked", "--release", "--bin=backlog-mcp", f"--target={target}"]
    is_linux = platform(target) == "linux"
    built = Path(cargo.metadata(target)["target_directory"])
    if not is_linux:
        tools.run("cargo", "build", *options)
        return built / target / "release" / file_name(target)
    # cargo-lambda links against an old glibc, so the program starts on CloudShell.
    # Its own optimizations assume Lambda's CPU.
    tools.run("cargo", "lambda", "build", "--disable-optimizations", *options)
    program = built / "lambda" / "backlog-mcp" / "bootstrap"
    elf.require_fit(program, target)
    return program


def write(program: Path, target: str, dist: Path) -> None:
    if platform(target) == "linux" and (needed := elf.glibc_needed(program, target)) > elf.AL2023_GLIBC:
        print(f"warning: {elf.describe(program, needed)}, so it will not start on CloudShell")
    name = f"backlog-mcp-{target}"
    entries = [Entry(file_name(target), program.read_bytes(), is_program=True), *licences.entries(target)]
    if platform(target) == "win32":
        (dist / f"{name}.zip").write_bytes(as_zip(entries, f"{name}/"))
    else:
        (dist / f"{name}.tar.gz").write_bytes(as_tar_gz(entries, f"{name}/"))
    (dist / f"{name}.mcpb").write_bytes(as_zip([mcpb_manifest(target), *entries]))


def mcpb_manifest(target: str) -> Entry:
    """mcpb-manifest.json, completed with what depends on the version and the target."""
    manifest = json.loads(Path(__file__).with_name("mcpb-manifest.json").read_text(encoding="utf-8"))
    package = cargo.package()
    manifest["version"] = package["version"]
    manifest["license"] = package["license"]
    manifest["compatibility"] = {"platforms": [platform(target)]}
    manifest["server"]["entry_point"] = file_name(target)
    launch = manifest["server"]["mcp_config"]
    program = "${__dirname}/" + file_name(target)
    if platform(target) == "win32":
        launch["command"] = program
    else:
        launch["command"] = "/bin/sh"
        launch["args"] = ["-c", MAKE_RUNNABLE_AND_RUN, program, *launch["args"]]
    return Entry("manifest.json", json.dumps(manifest, ensure_ascii=False, indent=2).encode())

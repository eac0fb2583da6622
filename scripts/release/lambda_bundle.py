"""The Lambda bundle: the function, already built, beside a template that deploys it."""

import re
from pathlib import Path

from . import cargo, elf, licences, tools
from .archive import Entry, as_zip

# No version is in the name, so that a later bundle unpacks over this one and finds the saved answers.
NAME = "backlog-mcp-lambda"
TARGETS = {"x86_64": "x86_64-unknown-linux-gnu", "arm64": "aarch64-unknown-linux-gnu"}


def build() -> Path:
    """As a deployment from source builds it."""
    tools.run("sam", "build")
    return Path(".aws-sam/build/McpFunction/bootstrap")


def write(bootstrap: Path, dist: Path) -> None:
    template = Path("template.yaml").read_text(encoding="utf-8")
    target = TARGETS[only_match(r"^ +Architectures: \[(x86_64|arm64)\]$", template).group(1)]
    elf.require_fit(bootstrap, target)
    readme = Path(__file__).with_name("lambda-readme.txt").read_text(encoding="utf-8")
    entries = [
        Entry("README.txt", readme.format(version=cargo.package()["version"]).encode()),
        Entry("template.yaml", without_build(template).encode()),
        Entry("samconfig.toml", Path("samconfig.toml").read_bytes()),
        # SAM uploads a zip as it is, so the bootstrap stays executable even when deployed from Windows.
        Entry("function.zip", as_zip([Entry("bootstrap", bootstrap.read_bytes(), is_program=True)])),
        *licences.entries(target),
    ]
    (dist / f"{NAME}.zip").write_bytes(as_zip(entries, f"{NAME}/"))


def without_build(template: str) -> str:
    """Edited as text, to keep the comments. .ci/template.py checks that nothing else differs."""
    how_to_build = only_match(r"^    Metadata:\n      BuildMethod: .*\n(?:      .*\n)*", template)
    template = template.replace(how_to_build.group(), "")
    code = only_match(r"^      CodeUri: \.\n", template)
    return template.replace(code.group(), "      CodeUri: function.zip\n")


def only_match(pattern: str, template: str) -> re.Match[str]:
    matches = list(re.finditer(pattern, template, re.MULTILINE))
    if len(matches) != 1:
        raise SystemExit(f"error: template.yaml should match {pattern} once, but does {len(matches)} times")
    return matches[0]

"""Running other programs."""

import shutil
import subprocess


def find(name: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise SystemExit(f"error: {name} is not on PATH. docs/install.md lists what building needs.")
    return path


def run(name: str, *arguments: str) -> None:
    if subprocess.run([find(name), *arguments], check=False).returncode != 0:
        raise SystemExit(f"error: `{name} {' '.join(arguments)}` failed")


def output(name: str, *arguments: str) -> str:
    ran = subprocess.run([find(name), *arguments], check=False, stdout=subprocess.PIPE, encoding="utf-8")
    if ran.returncode != 0:
        raise SystemExit(f"error: `{name} {' '.join(arguments)}` failed")
    return ran.stdout

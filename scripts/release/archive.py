"""Archives whose bytes depend only on their contents, and whose programs stay executable on every system."""

import gzip
import io
import stat
import tarfile
import zipfile
from dataclasses import dataclass

# 1980-01-01, the earliest time that a zip can hold.
EPOCH = 315532800


@dataclass(frozen=True)
class Entry:
    name: str
    content: bytes
    is_program: bool = False

    @property
    def mode(self) -> int:
        return 0o755 if self.is_program else 0o644


def as_zip(entries: list[Entry], folder: str = "") -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for entry in entries:
            info = zipfile.ZipInfo(folder + entry.name)
            # Readers heed the mode only if the entry says that Unix (3) made it.
            info.create_system = 3
            info.external_attr = (stat.S_IFREG | entry.mode) << 16
            archive.writestr(info, entry.content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def as_tar_gz(entries: list[Entry], folder: str) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for entry in entries:
            info = tarfile.TarInfo(folder + entry.name)
            info.size, info.mode, info.mtime = len(entry.content), entry.mode, EPOCH
            archive.addfile(info, io.BytesIO(entry.content))
    return gzip.compress(buffer.getvalue(), compresslevel=6, mtime=EPOCH)

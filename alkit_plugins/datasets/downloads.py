"""Fetching a published file once, and trusting it only if its checksum is right."""

import hashlib
import uuid
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from urllib.parse import quote
from urllib.request import urlopen

from alkit import AlkitError, progress

HOST = "https://raw.githubusercontent.com"
_LARGEST = 200_000_000


@dataclass(frozen=True)
class Download:
    """`checksum` is "sha256:", "md5:" or "git:" (a blob's id), then the digest."""

    repository: str
    path: str
    checksum: str
    host: str | None = None
    saved_as: str | None = None

    @property
    def url(self) -> str:
        return f"{self.host or HOST}/{self.repository}/{quote(self.path)}"

    @property
    def name(self) -> str:
        return self.saved_as or PurePosixPath(self.path).name

    def matches(self, content: bytes) -> bool:
        algorithm, _, digest = self.checksum.partition(":")
        if algorithm == "git":
            algorithm, content = "sha1", b"blob %d\0" % len(content) + content
        return hashlib.new(algorithm, content, usedforsecurity=False).hexdigest() == digest


def fetch(downloads: list[Download], folder: Path) -> list[bytes]:
    contents = []
    for download in downloads:
        file = folder / download.name
        if file.is_file() and download.matches(content := file.read_bytes()):
            contents.append(content)
            continue
        try:
            content = _get(download)
            if not download.matches(content):
                raise ValueError("its checksum is wrong")
            folder.mkdir(parents=True, exist_ok=True)
            scratch = folder / f".{uuid.uuid4().hex}"
            scratch.write_bytes(content)
            scratch.replace(file)
        except (OSError, HTTPException, ValueError) as error:
            addresses = "".join(f"\n  {each.url}" for each in downloads)
            raise AlkitError(
                f"cannot download {download.name} ({getattr(error, 'reason', error)}). "
                f"Try again, or put these files in {folder}:{addresses}"
            ) from error
        contents.append(content)
    return contents


def _get(download: Download) -> bytes:
    content = bytearray()
    with (
        urlopen(download.url, timeout=30) as response,
        progress(download.name, response.length, "B") as bar,
    ):
        while len(content) < _LARGEST and (block := response.read(1 << 16)):
            content += block
            bar.update(len(block))
    return bytes(content)

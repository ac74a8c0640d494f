"""The public sets that are cut from a larger archive, which is read without being unpacked."""

import html
import io
import re
import tarfile
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import ClassVar

import numpy as np

from alkit import Dataset
from alkit_plugins.datasets.downloads import Download
from alkit_plugins.datasets.published import Published


class ReutersAcqEarn(Published):
    """The stories whose only topic is acq, and as many of those whose only topic is earn."""

    name = "reuters_acq_earn"
    downloads: ClassVar = [
        Download(
            "ml/machine-learning-databases",
            "reuters21578-mld/reuters21578.tar.gz",
            "sha256:3bae43c9b14e387f76a61b6d82bf98a4fb5d3ef99ef7e7075ff2ccbcf59f9d30",
            host="https://archive.ics.uci.edu",
        )
    ]

    def assemble(self, contents: list[bytes]) -> Dataset:
        pages = "".join(text for path, text in _files(contents[0]) if path.suffix == ".sgm")
        stories: dict[str, list[dict[str, object]]] = {"acq": [], "earn": []}
        for number, story in re.findall(r'NEWID="(\d+)">(.*?)</REUTERS>', pages, re.DOTALL):
            topics = re.findall("<D>(.*?)</D>", _element("TOPICS", story))
            text = "\n\n".join(_plain(_element(tag, story)) for tag in ("TITLE", "BODY")).strip()
            text = text or _plain(_element("TEXT", story))
            if text and topics in (["acq"], ["earn"]):
                stories[topics[0]].append({"text": text, "label": topics[0], "id": int(number)})
        drawn = np.random.default_rng(0).permutation(len(stories["earn"]))[: len(stories["acq"])]
        return Dataset(stories["acq"] + [stories["earn"][at] for at in sorted(drawn)])


class NewsgroupsMacPc(Published):
    """Two groups of the "bydate" version, without the headers, which name the group."""

    name = "newsgroups_mac_pc"
    downloads: ClassVar = [
        Download(
            "files",
            "5975967",
            "sha256:8f1b2514ca22a5ade8fbb9cfa5727df95fa587f4c87b786e15c759fa66d95610",
            host="https://ndownloader.figshare.com",
            saved_as="20news-bydate.tar.gz",
        )
    ]
    _GROUPS = ("comp.sys.ibm.pc.hardware", "comp.sys.mac.hardware")

    def assemble(self, contents: list[bytes]) -> Dataset:
        parts: dict[str, list[dict[str, str]]] = {"train": [], "test": []}
        for path, post in _files(contents[0]):
            if path.parent.name in self._GROUPS and (body := post.partition("\n\n")[2].strip()):
                part = path.parent.parent.name.removeprefix("20news-bydate-")
                parts[part].append({"text": body, "label": path.parent.name})
        return Dataset(parts["train"], parts["test"])


def _files(content: bytes) -> Iterator[tuple[PurePosixPath, str]]:
    with tarfile.open(fileobj=io.BytesIO(content)) as archive:
        for member in archive:
            if member.isfile() and (file := archive.extractfile(member)):
                yield PurePosixPath(member.name), file.read().decode("latin-1")


def _element(tag: str, story: str) -> str:
    found = re.search(f"<{tag}(?: [^>]*)?>(.*?)</{tag}>", story, re.DOTALL)
    return found[1] if found else ""


def _plain(text: str) -> str:
    return re.sub("[\x00-\x08\x0b-\x1f\x7f]", "", html.unescape(text)).strip()

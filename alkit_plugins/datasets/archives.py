"""The public sets that are cut from a larger archive, which is read without being unpacked."""

import html
import io
import re
import tarfile
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import ClassVar, NamedTuple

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
        stories: dict[str, list[dict[str, object]]] = {"acq": [], "earn": []}
        for _, number, text, topics in _stories(contents[0]):
            if topics in (["acq"], ["earn"]):
                stories[topics[0]].append({"text": text, "label": topics[0], "id": number})
        drawn = np.random.default_rng(0).permutation(len(stories["earn"]))[: len(stories["acq"])]
        return Dataset(stories["acq"] + [stories["earn"][at] for at in sorted(drawn)])


class ReutersTopics(Published):
    """The ModApte split, with the topics that both parts have, and the stories that have any."""

    name = "reuters_topics"
    task = "multi_label"
    downloads = ReutersAcqEarn.downloads

    def assemble(self, contents: list[bytes]) -> Dataset:
        stories = [story for story in _stories(contents[0]) if 'TOPICS="YES"' in story.attributes]
        parts = [
            [story for story in stories if f'LEWISSPLIT="{part}"' in story.attributes]
            for part in ("TRAIN", "TEST")
        ]
        in_train, in_test = ({topic for story in part for topic in story.topics} for part in parts)

        def rows(part: list[_Story]) -> Iterator[dict[str, object]]:
            for _, number, text, topics in part:
                if kept := [t for t in dict.fromkeys(topics) if t in in_train and t in in_test]:
                    yield {"text": text, "label": kept, "id": number}

        return Dataset(list(rows(parts[0])), list(rows(parts[1])))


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


class _Story(NamedTuple):
    attributes: str
    number: int
    text: str
    topics: list[str]


def _stories(archive: bytes) -> Iterator[_Story]:
    pages = "".join(text for path, text in _files(archive) if path.suffix == ".sgm")
    found = re.findall(r'<REUTERS([^>]*)NEWID="(\d+)">(.*?)</REUTERS>', pages, re.DOTALL)
    for attributes, number, story in found:
        text = "\n\n".join(_plain(_element(tag, story)) for tag in ("TITLE", "BODY")).strip()
        if text := text or _plain(_element("TEXT", story)):
            topics = re.findall("<D>(.*?)</D>", _element("TOPICS", story))
            yield _Story(attributes, int(number), text, topics)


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

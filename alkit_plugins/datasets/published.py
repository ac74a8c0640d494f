"""Public data sets by name. docs/guides/benchmarks.md credits those who made and labelled them."""

import csv
import io
import os
import zipfile
from pathlib import Path
from typing import Any, ClassVar

from alkit import AlkitError, Dataset, cache_folder
from alkit_plugins.datasets.downloads import Download, fetch
from alkit_plugins.datasets.files import File
from alkit_plugins.datasets.source import Rows, Source


class Published(Source):
    """Found in the folder `name` under `ALKIT_DATA`; else downloaded, where there is an address."""

    name: ClassVar[str]
    task: ClassVar[str] = "single_label"
    downloads: ClassVar[list[Download]] = []

    hidden = (*Source.hidden, "fine", "intent", "gpt4_reply")

    def parse(self, content: bytes) -> Rows:
        raise NotImplementedError

    def assemble(self, contents: list[bytes]) -> Dataset:
        """By default, the first download holds the training rows, and any second the test rows."""
        train, *test = map(self.parse, contents)
        return Dataset(train, test[0] if test else None)

    def read(self) -> Dataset:
        root = os.environ.get("ALKIT_DATA")
        if root and (local := Path(root).expanduser() / self.name).is_dir():
            originals = [local / download.name for download in self.downloads]
            if originals and all(
                file.is_file() and download.matches(file.read_bytes())
                for download, file in zip(self.downloads, originals, strict=True)
            ):
                return self.assemble([file.read_bytes() for file in originals])
            return File(str(local), task=self.task).read()
        if not self.downloads:
            raise AlkitError(
                f'the data set "{self.name}" has no download address. Put its labelled texts in '
                f"{root or 'FOLDER'}/{self.name}/all.jsonl, or as train and test files there"
                f"{'' if root else ', and set ALKIT_DATA to FOLDER'}."
            )
        folder = cache_folder() / "datasets" / self.name
        return self.assemble(fetch(self.downloads, folder))


def _pair(repository: str, train: tuple[str, str], test: tuple[str, str]) -> list[Download]:
    return [Download(repository, *train), Download(repository, *test)]


def _table(content: bytes, **dialect: Any) -> list[list[str]]:
    return list(csv.reader(io.StringIO(content.decode(), newline=""), **dialect))


class Trec6(Published):
    name = "trec6"
    downloads = _pair(
        "brmson/question-classification/567a0e62a2ec8683f5b3d4b174284330e2f207fb",
        (
            "data/train_5500.label",
            "sha256:9e4c8bdcaffb96ed61041bd64b564183d52793a8e91d84fc3a8646885f466ec3",
        ),
        (
            "data/TREC_10.label",
            "sha256:033f22c028c2bbba9ca682f68ffe204dc1aa6e1cf35dd6207f2d4ca67f0d0e8e",
        ),
    )
    _CLASSES: ClassVar = {
        "ABBR": "abbreviation",
        "DESC": "description",
        "ENTY": "entity",
        "HUM": "human",
        "LOC": "location",
        "NUM": "numeric",
    }

    def parse(self, content: bytes) -> Rows:
        lines = [line.decode("latin-1").split(" ", 1) for line in content.splitlines()]
        return [
            {"text": text, "label": self._CLASSES[fine.partition(":")[0]], "fine": fine}
            for fine, text in lines
        ]


class AgNews(Published):
    name = "ag_news"
    downloads = _pair(
        "mhjabreel/CharCnn_Keras/555590db4219b1243abb1918effd6a7425a2d75f",
        ("data/ag_news_csv/train.csv", "git:694aa19971315410e000404523796b76349d3c1d"),
        (
            "data/ag_news_csv/test.csv",
            "sha256:521465c2428ed7f02f8d6db6ffdd4b5447c1c701962353eb2c40d548c3c85699",
        ),
    )
    _CLASSES = ("World", "Sports", "Business", "Sci/Tech")

    def parse(self, content: bytes) -> Rows:
        return [
            {"text": f"{title} {body}", "label": self._CLASSES[int(number) - 1]}
            for number, title, body in _table(content)
        ]


class Banking77(Published):
    name = "banking77"
    downloads = _pair(
        "PolyAI-LDN/task-specific-datasets/57ec275d8078af65b7731c2a98be812d844a6d6b",
        (
            "banking_data/train.csv",
            "sha256:b06e26ac675513959a63135f11b94ea7786ed02da65db93a5650d8838cbc664b",
        ),
        (
            "banking_data/test.csv",
            "sha256:d12d6e3bc4c3103966ae786dc435913c0c563dfa328f5a3646d0e62cfeeb474d",
        ),
    )

    def parse(self, content: bytes) -> Rows:
        return [{"text": text.strip(), "label": label} for text, label in _table(content)[1:]]


class HinglishTop(Published):
    name = "hinglish_top"
    downloads = _pair(
        "google-research-datasets/Hinglish-TOP-Dataset/fdd3998a6573130659bfa1ce4b1ebe698df2bf3a",
        (
            "Dataset/Human Annotated Data/train.tsv",
            "sha256:8bcf9a01e467a97195631f1ec9983af27ef9a752b6d8f8537764e81814102360",
        ),
        (
            "Dataset/Human Annotated Data/test.tsv",
            "sha256:9f7bd4f80b15956143b4188a113981735264944ac825d6231b60cc2444533791",
        ),
    )

    def parse(self, content: bytes) -> Rows:
        rows = _table(content, delimiter="\t", quoting=csv.QUOTE_NONE)[1:]
        return [{"text": row[1].strip(), "label": row[4], "english": row[0]} for row in rows]


class MovieReview(Published):
    """The download has no rationales."""

    name = "movie_review"
    downloads: ClassVar = [
        Download(
            "nltk/nltk_data/gh-pages",
            "packages/corpora/movie_reviews.zip",
            "md5:155de2b77c6834dd8eea7cbe88e93acb",
        )
    ]
    _CLASSES: ClassVar = {"neg": "negative", "pos": "positive"}

    def parse(self, content: bytes) -> Rows:
        rows = []
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for name in sorted(archive.namelist()):
                label = self._CLASSES.get(Path(name).parent.name)
                if label and name.endswith(".txt"):
                    lines = archive.read(name).decode(errors="replace").splitlines()
                    rows.append({"text": "\n".join(map(str.rstrip, lines)), "label": label})
        return rows


class TweetEvalEmotion(Published):
    name = "tweeteval_emotion"
    downloads: ClassVar = [
        Download(
            "cardiffnlp/tweeteval/4fbd22cd78421f05b1ecdb4fc5725bc7a7bd8f66",
            f"datasets/emotion/{file}.txt",
            f"sha256:{digest}",
        )
        for file, digest in {
            "train_text": "2c62f67aeb3eac1aea0e5a9c3d0f4bc337992581f3f858061786a1fb4d79d95e",
            "train_labels": "987e767d8679e18abdf7de37a6d2bcd0a40a296ddd704e8d515cf0e3033c8d9c",
            "test_text": "7e1070f5d3e3fcece5bc73680bff9981e90d8f7b2f1009bfe7a01d059d1c6091",
            "test_labels": "245072348c711961785be6d395997f97cf7fcda3effeae7805664171dc75f913",
        }.items()
    ]
    _CLASSES = ("anger", "joy", "optimism", "sadness")

    def assemble(self, contents: list[bytes]) -> Dataset:
        return Dataset(self._rows(*contents[:2]), self._rows(*contents[2:]))

    def _rows(self, texts: bytes, labels: bytes) -> Rows:
        return [
            {"text": text.decode().strip(), "label": self._CLASSES[int(number)]}
            for text, number in zip(texts.splitlines(), labels.splitlines(), strict=True)
        ]


class MultiDomainSentiment(Published):
    name = "multi_domain_sentiment"


class BlogGender(Published):
    name = "blog_gender"


class BbcPoliticsBusiness(Published):
    name = "bbc_politics_business"


class Sib200Hindi(Published):
    name = "sib200_hi"


class ThucNews(Published):
    name = "thucnews_zh"


class NluppBanking(Published):
    name = "nlupp_banking"
    task = "multi_label"


class GoEmotions(Published):
    name = "goemotions"
    task = "multi_label"

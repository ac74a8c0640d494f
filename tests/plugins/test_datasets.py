import hashlib
import io
import shutil
import tarfile
import threading
import zipfile
from collections import Counter
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import unquote

import pytest

import alkit
from alkit_plugins.datasets import archives, downloads, published


def load(spec):
    return alkit.make("dataset", spec).load()


def pairs(rows):
    return [(row["text"], row["label"]) for row in rows]


@pytest.fixture
def served(monkeypatch, tmp_path):
    """Files by name, on a loopback server that stands in for the download host."""
    files = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            content = files.get(unquote(self.path).rpartition("/")[2])
            self.send_response(404 if content is None else 200)
            self.end_headers()
            self.wfile.write(content or b"")

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setattr(downloads, "HOST", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("ALKIT_CACHE", str(tmp_path / "cache"))
        monkeypatch.delenv("ALKIT_DATA", raising=False)
        yield files
        server.shutdown()


@pytest.mark.parametrize("name", ["trec6", "banking77", "hinglish_top"])
def test_a_download_equals_the_prepared_copy_and_is_cached(real_data, served, name):
    served.update({f.name: f.read_bytes() for f in (real_data / "originals" / name).iterdir()})
    downloaded, prepared = load(name), load(f"file(path={str(real_data / name)!r})")
    assert pairs(downloaded.train) == pairs(prepared.train)
    assert pairs(downloaded.test) == pairs(prepared.test)
    served.clear()
    assert load(name) == downloaded


def test_ag_news_parses_like_the_prepared_copy(real_data):
    content = (real_data / "originals" / "ag_news" / "test.csv").read_bytes()
    assert published.AgNews.downloads[1].matches(content)
    assert pairs(published.AgNews().parse(content)) == pairs(load("ag_news").test)


def test_original_files_can_be_put_under_the_data_folder(real_data, served, tmp_path, monkeypatch):
    shutil.copytree(real_data / "originals" / "trec6", tmp_path / "trec6")
    monkeypatch.setenv("ALKIT_DATA", str(tmp_path))
    assert (len(load("trec6").train), len(load("trec6").test)) == (5452, 500)


def test_skip_leaves_out_exactly_the_sample_of_that_size():
    first, then, both = (
        set(pairs(load(f"demo({options})").train))
        for options in ("train=100", "train=50, skip=100", "train=150")
    )
    assert (len(first), len(then)) == (100, 50)
    assert first | then == both
    assert not first & then
    assert len(load("demo(skip=100)").train) == len(load("demo").train) - 100


@pytest.mark.parametrize(("option", "fix"), [("skip=9999", "Lower it"), ("test=50", "test_size")])
def test_an_option_that_the_data_cannot_meet_is_refused(option, fix):
    with pytest.raises(alkit.AlkitError, match=fix):
        load(f"demo({option})")


def test_hinglish_overlap_is_dropped_on_request(real_data):
    assert len(load("hinglish_top(drop_overlap=True)").test) == 6513 - 606


def test_a_failed_download_keeps_nothing_and_says_where_to_put_the_files(served, tmp_path):
    for cause in ("Not Found", "checksum is wrong"):
        with pytest.raises(alkit.AlkitError, match=f"(?s){cause}.*cache.*TREC_10.label"):
            load("trec6")
        served["train_5500.label"] = b"NUM:date When ?\n"
    assert not (tmp_path / "cache").exists()
    with pytest.raises(alkit.AlkitError, match=r"blog_gender/all\.jsonl.*ALKIT_DATA"):
        load("blog_gender")


def test_a_zip_of_reviews_is_fetched_again_if_its_cached_copy_is_damaged(served, monkeypatch):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("movie_reviews/README", "not a review")
        archive.writestr("movie_reviews/pos/a.txt", "good . \nfun . \n")
        archive.writestr("movie_reviews/neg/b.txt", "dull . \n")
    served["reviews.zip"] = content.getvalue()
    checksum = f"md5:{hashlib.md5(content.getvalue()).hexdigest()}"
    source = downloads.Download("a/b", "reviews.zip", checksum)
    monkeypatch.setattr(published.MovieReview, "downloads", [source])
    for _ in range(2):
        rows = load("movie_review").train
        assert pairs(rows) == [("dull .", "negative"), ("good .\nfun .", "positive")]
        (alkit.cache_folder() / "datasets" / "movie_review" / "reviews.zip").write_bytes(b"torn")


def test_a_git_checksum_is_the_blobs_id():
    blob = downloads.Download("", "", "git:ce013625030ba8dba906f756967f9e9ca394464a")
    assert (blob.matches(b"hello\n"), blob.matches(b"hello")) == (True, False)


def test_a_folder_of_train_and_test_files_may_mix_formats(tmp_path):
    (tmp_path / "train.csv").write_text("text,label\nrice,1\nkey,2\nbox,\n")
    (tmp_path / "test.jsonl").write_text('{"text": "soup", "label": 1}\n')
    with pytest.warns(alkit.AlkitWarning, match="left out 1 rows"):
        data = load(f"file(path={str(tmp_path)!r})")
    assert (pairs(data.train), pairs(data.test)) == ([("rice", "1"), ("key", "2")], [("soup", "1")])


def test_the_demo_has_600_distinct_orders_in_ten_classes():
    rows = load("demo").train
    assert len({row["text"] for row in rows}) == 600
    assert len({row["label"] for row in rows}) == 10
    sample = load("demo(train=50)").train
    assert len(sample) == 50
    assert sample == load("demo(train=50)").train != rows[:50]


def serve(served, monkeypatch, source, contents):
    """Stand-ins for a set's files, at the loopback host, under checksums of their own."""
    stand_ins = []
    for download, content in zip(source.downloads, contents, strict=True):
        served[download.path.rpartition("/")[2]] = content
        checksum = f"sha256:{hashlib.sha256(content).hexdigest()}"
        stand_ins.append(replace(download, host=None, checksum=checksum))
    monkeypatch.setattr(source, "downloads", stand_ins)


def tarred(files):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode("latin-1")))
    return content.getvalue()


def test_tweets_are_paired_with_their_labels(served, monkeypatch):
    files = ["so\u2028sad \nyay \n".encode(), b"3\n1\n", b"grr \n", b"0\n"]
    serve(served, monkeypatch, published.TweetEvalEmotion, files)
    data = load("tweeteval_emotion")
    assert pairs(data.train) == [("so\u2028sad", "sadness"), ("yay", "joy")]
    assert pairs(data.test) == [("grr", "anger")]


def test_the_tweets_label_files_rebuilt_from_the_prepared_copy_have_their_checksums(real_data):
    data, names = load("tweeteval_emotion"), ["anger", "joy", "optimism", "sadness"]
    files = published.TweetEvalEmotion.downloads[1::2]
    for rows, download in zip([data.train, data.test], files, strict=True):
        assert download.matches("".join(f"{names.index(r['label'])}\n" for r in rows).encode())


def test_newsgroup_posts_lose_their_headers(served, monkeypatch):
    mac, pc = "comp.sys.mac.hardware", "comp.sys.ibm.pc.hardware"
    posts = {
        f"20news-bydate-train/{mac}/1": "Subject: Mac\n\ncafé\n\nbye\n",
        f"20news-bydate-train/{mac}/2": "Subject: empty\n\n\n",
        "20news-bydate-train/sci.med/3": "Subject: flu\n\nrest\n",
        f"20news-bydate-test/{pc}/4": "Subject: PC\n\nmouse\n",
    }
    serve(served, monkeypatch, archives.NewsgroupsMacPc, [tarred(posts)])
    data = load("newsgroups_mac_pc")
    assert (pairs(data.train), pairs(data.test)) == ([("café\n\nbye", mac)], [("mouse", pc)])


def test_reuters_topics_keeps_the_modapte_topics_that_both_parts_have(served, monkeypatch):
    stories = [("TRAIN", "ab"), ("TRAIN", "c"), ("TEST", "bad"), ("NOT-USED", "a"), ("TEST", "")]
    page = "".join(
        f'<REUTERS TOPICS="YES" LEWISSPLIT="{part}" NEWID="{number}"><TOPICS><D>'
        f"{'</D><D>'.join(topics)}</D></TOPICS><TEXT><TITLE>{number}</TITLE></TEXT></REUTERS>"
        for number, (part, topics) in enumerate(stories)
    )
    serve(served, monkeypatch, archives.ReutersTopics, [tarred({"reut2-000.sgm": page})])
    data = load("reuters_topics")
    assert (pairs(data.train), pairs(data.test)) == ([("0", ["a", "b"])], [("2", ["b", "a"])])


def test_reuters_keeps_equally_many_stories_of_one_topic(served, monkeypatch):
    topics = ["<D>acq</D>", "<D>acq</D><D>earn</D>", "<D>earn</D>", "<D>earn</D>", ""]
    page = "".join(
        f'<REUTERS TOPICS="YES" NEWID="{number}">\n<TOPICS>{each}</TOPICS><PLACES><D>usa</D>'
        "</PLACES><TEXT>&#2;<TITLE>A &lt;B></TITLE><BODY>Sold.\n&#3;</BODY></TEXT></REUTERS>\n"
        for number, each in enumerate(topics)
    )
    serve(served, monkeypatch, archives.ReutersAcqEarn, [tarred({"reut2-000.sgm": page})])
    assert pairs(load("reuters_acq_earn").train) == [("A <B>\n\nSold.", c) for c in ("acq", "earn")]


def test_imbalance_thins_the_training_rows_to_a_geometric_series(tmp_path):
    rows = "".join(f"text {n},{'abc'[n % 3]}\n" for n in range(120))
    for part in ("train", "test"):
        (tmp_path / f"{part}.csv").write_text(f"text,label\n{rows}")
    data = load(f"file(path={str(tmp_path)!r}, imbalance=4)")
    assert sorted(Counter(row["label"] for row in data.train).values()) == [10, 20, 40]
    assert len(data.test) == 120
    with pytest.raises(alkit.AlkitError, match="no text"):
        load(f"file(path={str(tmp_path)!r}, imbalance=100)")

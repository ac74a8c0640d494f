"""Files that are refused by name, since as lines of text they would give nonsense."""

import re
from collections.abc import Iterable

from alkit._contracts.errors import InputError
from alkit._io.source import Source
from alkit._io.table import Wanted

SAVE_AS = "Save the texts as CSV, xlsx, JSON, JSONL or Parquet."
_STARTS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    b"%pdf-": "a PDF",
    b"sqlite format 3": "a database or a project",
    b"{\\rtf": "rich text",
    b"<?xml": "XML",
    b"<!doctype html": "a web page",
    b"<html": "a web page",
    b"arrow1\0\0": "an Arrow or Feather file",
    b"\xfd7zxz": "packed with xz",
    b"bzh91ay": "packed with bzip2",
}
_REFERENCES = {".bib": "BibTeX", ".enw": "EndNote's tagged format"}
_TWITTER = re.compile(r"(?:window\.(?:YTD\.|__THAR_CONFIG)|Grailbird\.data\.)[\w.]*\s*=")
_TWITTER_FILE = re.compile(r"(?:^|/)data/(?:tweets?\.js|js/tweet_index\.js)$")
_TWITTER_ADVICE = (
    'Take its data/tweets.js, remove what stands before the first "[", and save that as JSON.'
)
# Its YAML, its older Markdown and its older JSON.
_RASA = re.compile(
    r"^(?:nlu:\s*(?:#.*\s*)*-\s*\w+:|-\s*intent:.*\n(?:.*\n){0,5}?examples:"
    r"|(?:stories|rules):\s*(?:#.*\s*)*-\s*(?:story|rule):|##\s*intent:.*\n[-*+] )"
    r'|\A\{\s*"rasa_nlu_data"',
    re.MULTILINE,
)
_YAML = re.compile(r"^(?:---$|[\w-]+:(?: |$)|- )", re.MULTILINE)
_SEARCHED_CHARS = 200


def refuse_files(names: Iterable[str]) -> None:
    """Refuse a folder or an archive by the files in it."""
    if any(map(_TWITTER_FILE.search, names)):
        raise InputError(f"it is a Twitter archive. {_TWITTER_ADVICE}")


def refuse(source: Source, _: Wanted) -> None:
    for start, kind in _STARTS.items():
        if source.head.lstrip().lower().startswith(start):
            records = " Export bibliographic records as RIS." * (kind == "XML")
            raise InputError(f"it is {kind}. {SAVE_AS}{records}")
    if source.head.startswith(b"version https://git-lfs."):
        raise InputError("it only points to a file in Git LFS. Fetch that with git lfs pull.")
    if source.head[257:263] in (b"ustar\0", b"ustar "):
        raise InputError("it is a tar archive. Unpack it first.")
    if source.opening.startswith("```") and source.suffix not in (".txt", ".md"):
        raise InputError("it begins with a code fence. Remove the lines of ``` around the data.")
    if _TWITTER.match(source.opening):
        raise InputError(f"it is part of a Twitter archive. {_TWITTER_ADVICE}")
    if (name := _REFERENCES.get(source.suffix)) and source.opening.startswith(("@", "%")):
        raise InputError(f"it is {name}, which alkit does not read. Export the records as RIS.")
    is_yaml = source.suffix in (".yml", ".yaml")
    lines = "\n".join(line[:_SEARCHED_CHARS] for line in source.first_lines)
    # A table's texts may quote such a file.
    bare = re.match(r'(?:#.*\n|---\n)*(?:\w+:|-\s*intent:|##|<!--|\{\s*"rasa_)', lines)
    if (bare and _RASA.search(lines)) or (is_yaml and re.search(r"(?m)^intents:", lines)):
        raise InputError(
            "it is Rasa's training data, which alkit does not read. Save the examples as a table "
            "with the columns text and intent."
        )
    if is_yaml and _YAML.search(lines):
        raise InputError(f"it is YAML. {SAVE_AS}")

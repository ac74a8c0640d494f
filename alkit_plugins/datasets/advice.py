"""The reader's advice names a project's options. A suite has others."""

import re

_OPTION = re.compile(r"--(?:task|classes|text|label)\b")
_COLUMN_OPTION = re.compile(r"""--(text|label)\b(?: none| "[^"]*")?(?: \(\1=[^)]* in Python\))?""")
_SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z])")


def gives_advice(note: str) -> bool:
    return bool(_OPTION.search(note))


def for_a_suite(message: str, task: str) -> str:
    sentences = [_reworded(sentence, task) for sentence in _SENTENCE_END.split(message)]
    return " ".join(filter(None, sentences))


def _reworded(sentence: str, task: str) -> str:
    if "--task" in sentence:
        fix = 'For several labels a text, set task = "multi_label" in the suite.'
        return "" if task == "multi_label" else fix
    if "--classes" in sentence:
        return "If that is one class, give it a plainer name."
    return _COLUMN_OPTION.sub(r"file(path=..., \1=...) in the suite", sentence)

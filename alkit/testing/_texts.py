"""The texts that the checks use. All are model-written."""

_THINGS = {
    "food": ["pizza", "rice", "curry", "soup", "cake", "lunch"],
    "keys": ["key", "lock", "fob", "spare key", "door key", "key ring"],
    "mail": ["parcel", "letter", "box", "envelope", "packet", "stamp"],
}
_FRAMES = [
    "Bring the {} to my office.",
    "I left the {} at home. Could you fetch it before noon?",
    "Pick up one {}, please!",
    "The {} is ready. Ring the bell twice. Someone will hand it over.",
    "Where is my {}? It was due an hour ago.",
]

CLASSES = tuple(_THINGS)
# 90 distinct texts of uneven length. Text i is of class i % 3.
TEXTS = tuple(
    _FRAMES[number % 5].format(_THINGS[name][number % 6])
    for number in range(30)
    for name in CLASSES
)

# Stripping, changing case, normalising or counting bytes shifts the offsets in these.
AWKWARD = (
    "  Two  spaces lead.\r\n\r\nA new paragraph\tfollows.  ",
    "दूध ले आओ। 🙂 Cafe\u0301 at nine. 请带钥匙。",
    "İstanbul’da. Große Straße. The ﬁnal stop…",
    "Again. Again. Again.",
    "no full stop",
    "?",
)
BLANK = ("", " \n")
LONG = " ".join(TEXTS)

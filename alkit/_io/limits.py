"""Limits far above real use, so that a runaway file is refused before it fills the memory."""

from alkit._contracts.errors import InputError

MAX_TEXT_CHARS = 1_000_000
# JSON can spend twelve characters on one, and a row has other columns.
MAX_ROW_CHARS = 32_000_000
MAX_JSON_DEPTH = 100
# Real text packs about five to one. A ratio lets honest archives be of any size.
MAX_UNPACK_RATIO = 100
ALWAYS_UNPACKED_BYTES = 256_000_000

MAX_EXCEL_CELL_CHARS = 32_767
MAX_EXCEL_ROWS = 1_048_576


def check_unpacked_size(unpacked: int, packed: int) -> None:
    if unpacked > max(ALWAYS_UNPACKED_BYTES, MAX_UNPACK_RATIO * packed):
        raise InputError(
            f"it unpacks to over {ALWAYS_UNPACKED_BYTES // 10**6} MB and over {MAX_UNPACK_RATIO} "
            "times its size, which is the limit. If you trust it, save it as plain CSV or JSONL."
        )


def too_long(what: str, limit: int) -> InputError:
    return InputError(f"{what} is over the limit of {limit:,} characters. Shorten or split it.")

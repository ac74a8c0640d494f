import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alkit._contracts.inputs import copy_key
from alkit._learning import corpus as _corpus


@pytest.mark.parametrize("hashed", [hash, len], ids=["usual hash", "colliding hash"])
@given(st.lists(st.text("ae\u0301é \n", max_size=3)))
def test_each_text_points_at_its_first_copy(hashed, texts):
    keys = [copy_key(text) for text in texts]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_corpus, "hash", hashed, raising=False)
        first_copy = _corpus.HeldCorpus(texts).first_copy
    assert first_copy.tolist() == [keys.index(key) if key else -1 for key in keys]


@pytest.mark.parametrize("word", ["order", "आदेश"])
def test_texts_in_memory_are_not_held_a_second_time(word):
    texts = [f"{word * 200}\n{number}" for number in range(5_000)]
    tracemalloc.start()
    try:
        _corpus.HeldCorpus(texts)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 100 * len(texts)

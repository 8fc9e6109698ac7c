import pickle
import random

import numpy as np
import pytest

from tokenviz.core.errors import FormatError
from tokenviz.formats.huggingface.merges import merge_table
from tokenviz.models.merge_table import MergeTable


@pytest.mark.parametrize("seed", range(5))
def test_a_table_behaves_as_the_dictionary_of_the_same_rows(seed):
    rng = random.Random(seed)
    rows = [
        (rng.randrange(9), rng.randrange(9), rank, rng.randrange(99)) for rank in range(seed * 9)
    ]
    expected = {(left, right): (rank, token) for left, right, rank, token in rows}
    table = MergeTable(*np.array(rows, np.int64).reshape(-1, 4).T)
    for pair in [(left, right) for left in range(-2, 11) for right in range(-2, 11)]:
        assert table.find(pair) == expected.get(pair)
    assert len(table) == len(expected)
    assert list(table.items()) == list(expected.items())
    assert table == expected == pickle.loads(pickle.dumps(table))


@pytest.mark.parametrize("written", [" ".join, list])
@pytest.mark.parametrize("ids", [[0, 1, 2, 3, 4], [0, 1, 2, 4, 3], [9, 7, 5, 3, 1]])
@pytest.mark.parametrize("texts", [["a", "b", "\n", "ab", "ab\n"], ["ab\n", "ab", "\n", "b", "a"]])
def test_merges_get_their_ids_in_whatever_order_the_vocabulary_is_listed(written, ids, texts):
    vocab = dict(zip(texts, ids, strict=True))
    assert merge_table([written(("a", "b")), written(("ab", "\n"))], vocab, "") == {
        (vocab["a"], vocab["b"]): (0, vocab["ab"]),
        (vocab["ab"], vocab["\n"]): (1, vocab["ab\n"]),
    }


def test_a_merge_of_three_is_not_evened_out_by_a_merge_of_one():
    with pytest.raises(FormatError, match="isn't a pair"):
        merge_table(["a b a", "b"], {"a": 0, "b": 1, "ab": 2}, "")

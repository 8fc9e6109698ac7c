"""Unigram scores must have the bits that `tokenizers` reads, because those bits break ties."""

import json
import random
import struct

import pytest

from tokenviz.formats.huggingface.scores import all_as_tokenizers_reads


@pytest.mark.parametrize("unusual", [[], [0.0, -0.00012345678901234567, -100.0], [-1e-7]])
def test_scores_are_read_as_the_library_reads_them(unusual):
    tokenizers = pytest.importorskip("tokenizers")
    draw = random.Random(0).uniform
    doubles = [draw(-20, 0) for _ in range(2000)]
    singles = [struct.unpack("f", struct.pack("f", score))[0] for score in doubles]
    scores = [*doubles, *singles, *unusual]
    model = {"type": "Unigram", "vocab": [[f"p{i}", score] for i, score in enumerate(scores)]}
    library = tokenizers.Tokenizer.from_str(json.dumps({"model": model}))
    theirs = [score for _, score in json.loads(library.to_str())["model"]["vocab"]]
    assert theirs != scores
    assert list(all_as_tokenizers_reads(scores)) == theirs

import math
import random
import re
from itertools import pairwise

import pytest

from tests.explain.subjects import every_split, hug_unigram
from tokenviz.core.tokens import Piece
from tokenviz.explain.lattice import Lattice, edge_shares
from tokenviz.explain.viterbi import positions, step_sentences, walk_back
from tokenviz.models.unigram import Unigram
from tokenviz.views.why.viterbi import lattice_html


def random_case(seed):
    """Whole-number scores, so that there are many ties."""
    draw = random.Random(seed)
    texts = {*"abé", *("".join(draw.choices("abé", k=draw.randint(2, 4))) for _ in range(14))}
    scores = {text: -float(draw.randint(1, 6)) for text in sorted(texts)}
    model = Unigram(tuple(Piece(text.encode()) for text in scores), tuple(scores.values()))
    word = "".join(draw.choices("abé", k=draw.randint(1, 8)))
    return scores, word, Lattice.record(model, word)


def scored_splits(text, scores):
    possible = (split for split in every_split(text) if scores.keys() >= set(split))
    return [(split, sum(map(scores.get, split))) for split in possible]


@pytest.mark.parametrize("seed", range(40))
def test_each_position_holds_the_best_split_that_ends_with_each_piece(seed):
    scores, word, lattice = random_case(seed)
    found = positions(lattice)
    assert len(found) == len(word)
    for position in found:
        best = {}
        for split, score in scored_splits(word[: position.number], scores):
            best[split[-1]] = max(score, best.get(split[-1], -math.inf))
        listed = {word[one.start : position.number]: one.score for one in position.arrivals}
        assert listed == best
        assert next(iter(listed)) == max(best, key=lambda piece: (best[piece], len(piece)))
    assert [one.winner.edge for one in walk_back(found)][::-1] == list(lattice.best_edges)


@pytest.mark.parametrize("seed", range(40))
def test_an_edges_share_is_that_of_the_splits_that_use_it(seed):
    scores, word, lattice = random_case(seed)
    splits, through = scored_splits(word, scores), {}
    total = sum(math.exp(score) for _, score in splits)
    for split, score in splits:
        ends = [len("".join(split[:n]).encode()) for n in range(len(split) + 1)]
        for span in pairwise(ends):
            through[span] = through.get(span, 0) + math.exp(score) / total
    shares = zip(lattice.edges, edge_shares(lattice.edges), strict=True)
    assert {edge[1:3]: share for edge, share in shares} == pytest.approx(through)


def test_the_steps_on_the_courses_example():
    lattice = Lattice.record(hug_unigram().at(0).model, "pug")
    _, first, _, third, back, _ = map(str, step_sentences(lattice))
    assert first == "Position 1, after “p”: only “p” ends here, so the best score is −2.51."
    assert third.endswith("“ug” wins with −4.87. It is tied with “g”: the longer piece wins a tie.")
    assert back.endswith("“p | ug”.")
    assert "ugfrom 1: −2.51 − 2.35 =−4.87" in re.sub("<[^>]*>", "", lattice_html(lattice))

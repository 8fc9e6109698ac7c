"""Tokens that the model never learned: the ranking, the copy test, and the merge tree."""

from collections.abc import Iterator, Sequence
from html import escape

from tokenviz.core.prose import Sentence, say, shortened
from tokenviz.core.tokens import Piece
from tokenviz.effects.undertrained import Copy, CopyTest, Node, UndertrainedSurvey
from tokenviz.explain.notation import write_split
from tokenviz.views import markup
from tokenviz.views.effects.figures import probability, probability_html, side_by_side
from tokenviz.views.effects.prompts import marked
from tokenviz.views.sentences import headline_html, notes_html
from tokenviz.views.tokens import chip

_LEVELS = 2  # of the merge tree that are always drawn, under the whole token


def survey_html(survey: UndertrainedSurvey) -> str:
    return survey_picture(survey) + survey_notes(survey)


def survey_picture(survey: UndertrainedSurvey) -> str:
    suspects, controls = survey.suspects, survey.controls
    headline = say(
        "{} was asked to copy each token. The best of the {} suspect tokens has a probability of "
        "{}, and the worst of the {} ordinary tokens has {}.",
        survey.model,
        len(suspects),
        probability(max(copy.probability for copy in suspects)),
        len(controls),
        probability(min(copy.probability for copy in controls)),
    )
    panels = [
        markup.panel("Suspect tokens: the smallest distances", _copies_html(suspects)),
        markup.panel("Ordinary tokens: evenly spaced in the ranking", _copies_html(controls)),
    ]
    return headline_html(headline) + side_by_side(panels)


def survey_notes(survey: UndertrainedSurvey) -> str:
    notes = [
        f"{survey.stepping_stones} of the {len(survey.suspects)} suspect tokens are stepping "
        "stones in the merge tree of a longer token. If a token nearly always occurs inside the "
        "longer one, BPE merges it away, and the model almost never sees it.",
        "“Distance” is the cosine distance from a token's embedding to the mean embedding of the "
        "bytes that UTF-8 never uses, which training never saw (Land and Bartolo, “Fishing for "
        f"Magikarp”, 2024). The median distance is {survey.median_distance:.3f}.",
    ]
    return markup.notes(notes)


def copy_test_html(test: CopyTest) -> str:
    if test.tree is None:
        no_tree = say("No merge tree was found that has {} as a step.", test.token.piece)
        return headline_html(_copy_sentence(test)) + notes_html([no_tree])
    explanation = say(
        "{} is a step in the merge tree of {}. Each token is merged from the two tokens under it, "
        "and each number is that token's distance.",
        test.token.piece,
        test.tree.piece,
    )
    tree = markup.panel("Merge tree", _tree_html(test.tree, test.token.id))
    return headline_html(_copy_sentence(test)) + tree + notes_html([explanation])


def clickable(piece: Piece) -> str:
    typed = escape(write_split([piece.data]))
    return chip(shortened(piece), more=f' data-click data-token="{typed}"')


def _copy_sentence(test: CopyTest) -> Sentence:
    token, answer = test.token, test.answer
    measured = say(
        "{} has a distance of {}, and {} copies it with a probability of {}. ",
        token.piece,
        f"{token.distance:.3f}",
        test.model,
        probability(token.probability),
    )
    if answer.id == token.id:
        return measured + say("That is its most probable answer, so the copy is correct.")
    return measured + say("Its most probable answer is {} instead.", answer.piece)


def _copies_html(copies: Sequence[Copy]) -> str:
    rows = [
        (clickable(copy.piece), f"{copy.distance:.3f}", probability_html(copy.probability))
        for copy in copies
    ]
    return markup.table(["Token", "Distance", "Probability of a correct copy"], rows, "tve-copies")


def _tree_html(root: Node, token_id: int) -> str:
    """A table with one row for each level. A token's cell spans the cells of its parts."""
    levels = [[_trimmed(root, token_id, _LEVELS)]]
    while parts := [part for node in levels[-1] for part in node.parts]:
        levels.append(parts)
    rows = []
    for depth, level in enumerate(levels):
        cells = []
        for node in level:
            columns = sum(not inner.parts for inner in _walk(node))
            span = f'colspan="{columns}"' if node.parts else f'rowspan="{len(levels) - depth}"'
            box = marked(chip(shortened(node.piece)), node.id == token_id)
            cells.append(f"<td {span}>{box} <small>{node.distance:.3f}</small></td>")
        rows.append(f"<tr>{''.join(cells)}</tr>")
    table = f'<table class="tv-table tve-tree"><tbody>{"".join(rows)}</tbody></table>'
    return markup.scrolling(table, "Merge tree")


def _trimmed(node: Node, token_id: int, levels: int) -> Node:
    """The top levels of a tree, and the branch that leads to the token and its two parts."""
    is_open = levels > 0 or any(inner.id == token_id for inner in _walk(node))
    parts = tuple(_trimmed(part, token_id, levels - 1) for part in node.parts if is_open)
    return Node(node.id, node.piece, node.distance, parts)


def _walk(node: Node) -> Iterator[Node]:
    yield node
    for part in node.parts:
        yield from _walk(part)

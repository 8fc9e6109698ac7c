"""The Viterbi algorithm, position by position, and a sentence for each of its steps."""

from typing import NamedTuple

from tokenviz.core.prose import Sentence, counted, quote, quote_text, say, signed
from tokenviz.explain.evidence import pieces_of
from tokenviz.explain.lattice import SAME_SCORE, Lattice
from tokenviz.models.unigram import Edge


class Arrival(NamedTuple):
    """One way to reach a position: the best split up to a piece's start, and then that piece."""

    edge: Edge
    start: int  # the number of the position where the piece starts
    before: float  # the best score at that position

    @property
    def score(self) -> float:
        return self.before + self.edge[3]


class Position(NamedTuple):
    """The point after a character. Position 0 is the start of the word, and has no record."""

    number: int
    arrivals: list[Arrival]  # the winner first, and then the others from best to worst

    @property
    def winner(self) -> Arrival:
        return self.arrivals[0]


def positions(lattice: Lattice) -> list[Position]:
    best = {lattice.start: (0, 0.0)}  # each position's number and best score, by byte offset
    found = []
    for number, (end, edges) in enumerate(lattice.arriving.items(), 1):
        arrivals = [Arrival(edge, *best[edge[1]]) for edge in edges]
        # A real tokenizer may add in single precision, so its own choice settles a near tie.
        arrivals.sort(key=lambda one: (one.edge not in lattice.best_edges, -one.score))
        best[end] = number, arrivals[0].score
        found.append(Position(number, arrivals))
    return found


def walk_back(found: list[Position]) -> list[Position]:
    """The positions on the best path, from the end of the word to its start."""
    visited, number = [], len(found)
    while number:
        visited.append(found[number - 1])
        number = visited[-1].winner.start
    return visited


def step_sentences(lattice: Lattice) -> list[Sentence]:
    """One for the start, one for each position, one for the walk back, and one for the end."""
    found, best = positions(lattice), lattice.best
    return [
        say(
            "The Viterbi algorithm goes from left to right, and keeps the best score of the text "
            "up to each position. Position 0 has no text yet, so its score is 0."
        ),
        *(_position_sentence(lattice, position) for position in found),
        say(
            "Walk back from the end. Each winner leads to the position where it starts, until "
            "position 0 is reached. Those winners are the split: {}.",
            quote(pieces_of(best.symbols)),
        ),
        say(
            "Viterbi found the best path with {}, one for each piece. The lattice has {}.",
            *(counted(len(lattice.edges), "sum"), _paths(lattice.path_count)),
        ),
    ]


def _position_sentence(lattice: Lattice, position: Position) -> Sentence:
    winner, *rivals = position.arrivals
    text = quote_text(lattice.word[lattice.start : winner.edge[2]])
    piece, score = quote([lattice.symbol(winner.edge).piece]), signed(winner.score)
    opening = say("Position {}, after {}: ", position.number, text)
    if not rivals:
        return opening + say("only {} ends here, so the best score is {}.", piece, score)
    sentence = say("{} pieces end here, and {} wins with {}.", len(rivals) + 1, piece, score)
    if abs(winner.score - rivals[0].score) < SAME_SCORE:
        rival = rivals[0]
        is_longer = winner.start < rival.start
        rule = "the longer piece wins a tie" if is_longer else "only rounding separates them"
        sentence += say(f" It is tied with {{}}: {rule}.", lattice.symbol(rival.edge).piece)
    return opening + sentence


def _paths(count: int) -> str:
    return counted(count, "path") if count < 10**12 else "more than a trillion paths"

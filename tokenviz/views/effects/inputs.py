"""What a model is given for letters, digits and indentation. These views need only tokens."""

from collections.abc import Mapping, Sequence
from html import escape

from tokenviz.core.prose import Sentence, counted, joined, listed, quote_text, say
from tokenviz.core.tokens import Piece, Token
from tokenviz.effects.digits import Grouping, places
from tokenviz.views import markup
from tokenviz.views.effects.figures import side_by_side
from tokenviz.views.palette import colour_slot
from tokenviz.views.sentences import headline_html, split_html
from tokenviz.views.tokens import reading_html

Tokens = Sequence[Token]


def letters_html(name: str, word: str, spellings: Mapping[str, Tokens]) -> str:
    """`spellings` has the tokens for each way to write the word, starting with "after a space"."""
    usual, *_, spaced = spellings.values()
    headline = say(
        "{} has {}. In a sentence, {} is given {} for it. With spaces between the letters, it is "
        "given {}.",
        quote_text(word),
        counted(len(word), "character"),
        name,
        counted(len(usual), "id"),
        counted(len(spaced), "id"),
    )
    rows = [
        (
            escape(how),
            split_html([token.piece for token in tokens]),
            f'<span class="tv-label">{" ".join(str(token.id) for token in tokens)}</span>',
        )
        for how, tokens in spellings.items()
    ]
    headings = ["How it is written", "Tokens", "What the model is given"]
    picture = markup.table(headings, rows, "tve-letters")
    note = markup.note(
        "An id doesn't show which letters are in its token. To spell a word or count its letters, "
        "a model must have learned the spelling of each token from its training text."
    )
    return f'{headline_html(headline)}<div class="tv-panel">{picture}</div>{note}'


def digits_html(groupings: Sequence[Grouping]) -> str:
    real, in_threes, _ = groupings
    headline = say(
        "With {}, the ones digit is in {}. In the cl100k style, it is in {}. With single digits, "
        "it always has its own token.",
        real.name,
        _ones_tokens(real),
        _ones_tokens(in_threes),
    )
    note = markup.note(
        "Each column is one place value, as in a written sum. Where the boxes don't line up, "
        "digits with the same place value are in different positions inside their tokens. "
        "A space that shares a token with a number isn't drawn."
    )
    return headline_html(headline) + side_by_side(map(_place_values, groupings)) + note


def _by_place(number: list[str]) -> list[dict[float, str]]:
    """Each token of a number, as its characters by their place."""
    remaining = iter(places("".join(number)))
    return [{next(remaining): character for character in token} for token in number]


def _ones_tokens(grouping: Grouping) -> Sentence:
    tokens = (token for number in grouping.numbers for token in _by_place(number) if 0 in token)
    return listed([Piece("".join(token.values()).encode()) for token in tokens], most=None)


def _place_values(grouping: Grouping) -> str:
    numbers = list(map(_by_place, grouping.numbers))
    columns = sorted({place for number in numbers for token in number for place in token})[::-1]
    rows = []
    for number in numbers:
        cells, done = [], 0
        for token in number:
            start, end = columns.index(max(token)), columns.index(min(token)) + 1
            slot = colour_slot(Piece("".join(token.values()).encode()))
            spread = "".join(f"<span>{token.get(place, '')}</span>" for place in columns[start:end])
            cells += ["<td></td>"] * (start - done)
            cells.append(f'<td colspan="{end - start}"><div class="tv-c{slot}">{spread}</div></td>')
            done = end
        rows.append(f"<tr>{''.join(cells)}{'<td></td>' * (len(columns) - done)}</tr>")
    widest = len(columns)
    grid = f'<table class="tv-table tve-digits" style="max-width:{widest * 1.6:.1f}em">'
    grid += f'<colgroup><col span="{widest}"></colgroup><tbody>{"".join(rows)}</tbody></table>'
    return markup.panel(escape(grouping.name), grid + markup.note(escape(grouping.rule)))


def layouts_html(texts: Sequence[str], tokens: Mapping[str, Sequence[Tokens]]) -> str:
    """Two texts under each tokenizer. `tokens` has both texts' tokens, by the tokenizer's name."""
    sentences = [
        say("{} needs {} for text A and {} for text B. ", name, counted(len(a), "token"), len(b))
        for name, (a, b) in tokens.items()
    ]
    rows = [
        side_by_side(map(_layout, [f"{name}, text A", f"{name}, text B"], texts, both))
        for name, both in tokens.items()
    ]
    return headline_html(joined(*sentences)) + "".join(rows)


def _layout(title: str, text: str, tokens: Tokens) -> str:
    blank = sum(token.piece.data.isspace() for token in tokens)
    heading = f"{title}: {counted(len(tokens), 'token')}, {blank:,} with only whitespace"
    return markup.panel(
        escape(heading), f'<div class="tve-code">{reading_html(text, tokens)}</div>'
    )

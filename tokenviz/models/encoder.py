"""The Encoder: added tokens > normalize > pre-tokenize > model > template, and back."""

import operator
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial, reduce
from itertools import chain, count, islice
from typing import Self

from tokenviz.core.collector import collector_paused
from tokenviz.core.errors import InputError
from tokenviz.core.tokens import Encoding, Kind, Piece, Placement, Span, Token
from tokenviz.files.text import check_text, checked_texts
from tokenviz.models.base import DROPPED, Cut, Model
from tokenviz.text.decoding import Decoder
from tokenviz.text.pipeline import Pipeline, Segment, Unit
from tokenviz.text.special import AddedToken

_MOST_CACHED = 200_000  # words whose ids are kept between calls
_LONGEST_CACHED = 100  # characters


@dataclass(frozen=True)
class Template:
    """The ids put around a text when special tokens are added: BERT's [CLS] and [SEP]."""

    before: tuple[int, ...] = ()
    after: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Encoder:
    """Turns text into ids and back. `api.tokenizer.Tokenizer` adds explaining and saving."""

    model: Model
    pipeline: Pipeline = field(default_factory=Pipeline)
    template: Template = field(default_factory=Template)
    decoder: Decoder = field(default_factory=Decoder)
    name: str = ""
    # These three come from a loaded tokenizer's files.
    notes: tuple[str, ...] = field(default=(), kw_only=True)  # warnings to show to the user
    named_tokens: Mapping[str, str] = field(default_factory=dict, kw_only=True)
    chat_templates: Mapping[str, str] = field(default_factory=dict, kw_only=True)

    @property
    def chat_template(self) -> str | None:
        """The default template's Jinja source. It may use `named_tokens`, such as `eos_token`."""
        return self.chat_templates.get("default")

    @cached_property
    def pieces(self) -> tuple[Piece, ...]:
        """Every entry by id: the model's, and the added tokens that follow them."""
        known = self.model.pieces
        extra = {
            token.id: Piece(
                (self.pipeline.spelling(token) or token.text).encode(),
                Kind.SPECIAL if token.special else Kind.ADDED,
            )
            for token in self.pipeline.added_tokens
        }
        beyond = range(len(known), max(extra, default=0) + 1)
        return known + tuple(extra.get(i, Piece(b"", Kind.UNUSED)) for i in beyond)

    @property
    def vocab_size(self) -> int:
        return len(self.pieces)

    def encode(
        self, text: str, *, add_special_tokens: bool = False, match_special_tokens: bool = True
    ) -> Encoding:
        """Turn text into tokens.

        `add_special_tokens` puts the template around them. With `match_special_tokens` off, a typed
        "<eos>" is ordinary text.
        """
        template = self.template if add_special_tokens else Template()
        place = partial(self._place_text, text, template, match_special_tokens)
        if self.pipeline.needs_spans:
            check_text(text)
            return Encoding(text, [token.id for token in place().tokens], place)
        (ids,) = self.ids_of_each([text], match_special_tokens)
        ids[:0] = template.before
        ids += template.after
        return Encoding(text, ids, place)

    def decode(self, ids: Iterable[int], *, skip_special_tokens: bool = False) -> str:
        """Turn ids into text. Bytes that make no whole character become U+FFFD."""
        data = self.decode_bytes(ids, skip_special_tokens=skip_special_tokens)
        return data.decode(errors="replace")

    def decode_bytes(self, ids: Iterable[int], *, skip_special_tokens: bool = False) -> bytes:
        if not isinstance(ids, Iterable):
            raise InputError(f"Give a list of ids to decode, not {ids!r:.60}.")
        hidden = (Kind.SPECIAL, Kind.UNKNOWN) if skip_special_tokens else ()
        return self.decoder.join(p for p in map(self.piece, ids) if p.kind not in hidden)

    def piece(self, token_id: int) -> Piece:
        try:
            if operator.index(token_id) >= 0:
                return self.pieces[token_id]
        except (TypeError, IndexError):
            pass
        if isinstance(token_id, Token):
            raise InputError("Give the ids, as in decode(encoding.ids), and not the tokens.")
        raise InputError(
            f"{token_id!r} isn't an id of this tokenizer, which has 0 to {self.vocab_size - 1:,}."
        )

    def add_tokens(self, texts: str | Iterable[str], *, special: bool = False) -> Self:
        """A new tokenizer that also matches these texts whole. Every old id keeps its meaning."""
        added = {token.text: token for token in self.pipeline.added_tokens}
        next_id = self.vocab_size
        for text in checked_texts(texts, "A token to add"):
            if not text:
                raise InputError("A token to add can't be empty.")
            if text not in added:
                token_id = self.model.ids.get(Piece(text.encode()), next_id)
                if token_id == next_id:
                    next_id += 1
                added[text] = AddedToken(text, token_id, special, normalized=not special)
        pipeline = replace(self.pipeline, added_tokens=tuple(added.values()))
        return replace(self, pipeline=pipeline)

    def ids_of_each(self, texts: Iterable[str], match_special: bool) -> list[list[int]]:
        """Text repeats itself, so each distinct stretch and word is encoded only once."""
        if self.pipeline.needs_spans:
            return [self.encode(text, match_special_tokens=match_special).ids for text in texts]
        # Each distinct unit gets the next number. A text's first unit may be split differently.
        first_units: defaultdict[Unit, int] = defaultdict(count().__next__)
        later_units: defaultdict[Unit, int] = defaultdict(count().__next__)
        numbered = []
        for text in texts:
            check_text(text)
            units = self.pipeline.units(text, match_special)
            opening = [first_units[unit] for unit in islice(units, 1)]
            numbered.append((opening, list(map(later_units.__getitem__, units))))
        with collector_paused():
            first = self._ids_of_units(first_units, at_start=True).__getitem__
            later = self._ids_of_units(later_units, at_start=False).__getitem__
        return [_joined(chain(map(first, one), map(later, rest))) for one, rest in numbered]

    def place(self, segments: Iterable[Segment], split: Callable[[str], list[Cut]]) -> Placement:
        """Cut each word with `split`, and find each token's span in the original text."""
        tokens: list[Token] = []
        dropped: list[Span] = []
        for word, added in segments:
            if added:
                span = word.source(0, len(word.text))
                tokens.append(Token(added.id, self.pieces[added.id], *span))
                continue
            owners = _character_of_each_byte(word.text)
            for token_id, start, end in split(word.text):
                first = owners[start]
                span = word.source(first, owners[end - 1] + 1 if end > start else first)
                if token_id == DROPPED:
                    dropped.append(span)
                else:
                    tokens.append(Token(token_id, self.pieces[token_id], *span))
        return Placement(tuple(tokens), tuple(dropped))

    def _place_text(self, text: str, template: Template, match_special: bool) -> Placement:
        *_, last = self.pipeline.stages(text, match_special)
        words = {segment.text.text for segment in last.segments if not segment.added}
        cuts = {word: self.model.split(word) for word in words}
        tokens, dropped = self.place(last.segments, cuts.__getitem__)
        before = (Token(i, self.pieces[i], 0, 0) for i in template.before)
        after = (Token(i, self.pieces[i], len(text), len(text)) for i in template.after)
        return Placement((*before, *tokens, *after), dropped)

    def _ids_of_units(self, units: Collection[Unit], at_start: bool) -> Sequence[Sequence[int]]:
        stretches = [unit.decode() for unit in units if isinstance(unit, bytes)]
        words = self.pipeline.words_of_each(stretches, at_start)
        ids_of = self._ids_of_words(set().union(*words)).__getitem__
        ids = [ids_of(some[0]) if len(some) == 1 else _joined(map(ids_of, some)) for some in words]
        if len(stretches) == len(units):
            return ids
        of_stretch = iter(ids)
        return [(unit.id,) if isinstance(unit, AddedToken) else next(of_stretch) for unit in units]

    def _ids_of_words(self, words: set[str]) -> dict[str, tuple[int, ...]]:
        cache = self._cache
        known = {word: cache[word] for word in words if word in cache}
        new = self.model.encode_all(words.difference(known))
        if len(cache) < _MOST_CACHED:
            short = islice((w for w in new if len(w) <= _LONGEST_CACHED), _MOST_CACHED)
            cache.update({word: new[word] for word in short})
        return known | new

    @cached_property
    def _cache(self) -> dict[str, tuple[int, ...]]:
        return {}

    def __repr__(self) -> str:
        name = f" {self.name!r}" if self.name else ""
        return f"<{type(self).__name__}{name}: {self.model.name}, {self.vocab_size:,} entries>"


def _joined(parts: Iterable[Sequence[int]]) -> list[int]:
    return reduce(operator.iadd, parts, [])


def _character_of_each_byte(word: str) -> Sequence[int]:
    """_character_of_each_byte("né") == [0, 1, 1, 2]; the last entry stands for the end."""
    if word.isascii():
        return range(len(word) + 1)
    return [i for i, character in enumerate(word) for _ in character.encode()] + [len(word)]

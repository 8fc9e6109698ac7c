"""The text after each stage of a tokenizer, with what that stage changed or lost."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from tokenviz.core.prose import Sentence, capital, counted, listed, quote, quote_text, say
from tokenviz.core.tokens import Kind, Piece, Placement, Span, Token
from tokenviz.models.bpe import BPE
from tokenviz.models.encoder import Encoder
from tokenviz.text import pipeline
from tokenviz.text.normalizers import Normalizer
from tokenviz.text.pipeline import Segment

StageName = Literal["added tokens", "normalize", "pre-tokenize", "bytes", "model", "template"]


@dataclass(frozen=True)
class Stage:
    name: StageName
    output: tuple[Piece, ...]  # stretches of text before the model, and tokens from it on
    changed: bool
    sentence: Sentence
    # (before, after, how often): "" on one side is text that was inserted, or removed.
    rewrites: tuple[tuple[str, str, int], ...] = ()


def text_stages(stages: Sequence[pipeline.PipelineStep]) -> Iterator[Stage]:
    """The stages before the model. The search for added tokens appears only if it finds some."""
    before: list[Segment] = []
    for rule, after in stages:
        output = tuple(map(_as_piece, after))
        if rule is None:
            known = {segment.added for segment in before}
            found = [_as_piece(s) for s in after if s.added and s.added not in known]
            if found:
                template = (
                    "Added tokens are found whole, so that no later stage can split them: {}."
                )
                sentence = say(template, listed(dict.fromkeys(found)))
                yield Stage("added tokens", output, True, sentence)
        elif isinstance(rule, Normalizer):
            rewrites = _rewrites(before, after)
            effect = _effect(rewrites) if rewrites else "changes nothing"
            sentence = say("{}: {}.", capital(rule.description), effect)
            yield Stage("normalize", output, bool(rewrites), sentence, rewrites)
        else:
            rewrites = _rewrites(before, after)
            cuts = len(after) > len(before)
            outcome = f"cuts it into {counted(len(after), 'word')}" if cuts else "makes no cut"
            also = say(", and {}", _effect(rewrites)) if rewrites else ""
            sentence = say("{} {}{}.", capital(rule.description), outcome, also)
            yield Stage("pre-tokenize", output, cuts or bool(rewrites), sentence, rewrites)
        before = after


def bytes_stage(tokenizer: Encoder, segments: Sequence[Segment]) -> Iterator[Stage]:
    if isinstance(tokenizer.model, BPE) and tokenizer.model.base == "bytes":
        text = "".join(segment.text.text for segment in segments if not segment.added)
        size = len(text.encode())
        template = "The text is read as UTF-8 bytes: {} for {}."
        sentence = say(template, counted(size, "byte"), counted(len(text), "character"))
        yield Stage("bytes", tuple(map(_as_piece, segments)), size != len(text), sentence)


def model_stage(tokenizer: Encoder, text: str, placement: Placement) -> Stage:
    tokens, dropped = placement
    sentence = say("{} gives {}.", tokenizer.model.name, counted(len(tokens), "token"))
    unknown = [(t.start, t.end) for t in tokens if t.piece.kind is Kind.UNKNOWN]
    for spans, fate in (
        (unknown, "This text becomes the unknown token"),
        (dropped, "This text is dropped"),
    ):
        if spans:
            lost = dict.fromkeys(text[start:end] for start, end in spans)
            sentence += say(" {}: {}.", fate, listed(map(quote_text, lost)))
    return Stage("model", tuple(token.piece for token in tokens), True, sentence)


def template_stage(tokenizer: Encoder, tokens: Sequence[Token]) -> Stage:
    sides = ((tokenizer.template.before, "before"), (tokenizer.template.after, "after"))
    added = [
        say("{} {}", quote([tokenizer.pieces[i] for i in ids]), side) for ids, side in sides if ids
    ]
    sentence = say("This tokenizer puts no special tokens around a text.")
    if added:
        sentence = say("Special tokens are added: {}.", listed(added))
    return Stage("template", tuple(token.piece for token in tokens), bool(added), sentence)


def _as_piece(segment: Segment) -> Piece:
    if segment.added is None:
        return Piece(segment.text.text.encode())
    return Piece(segment.text.text.encode(), Kind.SPECIAL if segment.added.special else Kind.ADDED)


def _rewrites(before: list[Segment], after: list[Segment]) -> tuple[tuple[str, str, int], ...]:
    """Compare two stages by what each made of every stretch of the original."""
    if "".join(s.text.text for s in before) == "".join(s.text.text for s in after):
        return ()
    old, new = _text_by_source(before), _text_by_source(after)
    gone = {span[0]: text for span, text in old.items() if span not in new and span[0] < span[1]}
    pairs = [
        (old.get(span) or "".join(gone.pop(i, "") for i in range(*span)), text)
        for span, text in new.items()
    ]
    pairs += [(text, "") for text in gone.values()]
    pairs += [(text, "") for span, text in old.items() if span not in new and span[0] == span[1]]
    changes: Counter[tuple[str, str]] = Counter()
    for was, now in pairs:
        if was == now:
            continue
        if now and was.strip(" ") == now:  # such as the spaces that BERT put around 你
            changes[" ", ""] += len(was) - len(now)
        else:
            changes[was, now] += 1
    return tuple((was, now, times) for (was, now), times in changes.items())


def _text_by_source(segments: list[Segment]) -> dict[Span, str]:
    texts: dict[Span, str] = {}
    for aligned, _ in segments:
        for character, start, end in zip(aligned.text, aligned.starts, aligned.ends, strict=True):
            texts[start, end] = texts.get((start, end), "") + character
    return texts


def _effect(rewrites: Sequence[tuple[str, str, int]]) -> Sentence:
    turned = [say("{} into {}", quote_text(a), quote_text(b)) for a, b, _ in rewrites if a and b]
    removed = [quote_text(was) for was, now, _ in rewrites if not now]
    inserted = [quote_text(now) for was, now, _ in rewrites if not was]
    effects = (("turns", turned), ("removes", removed), ("inserts", inserted))
    return listed(say("{} {}", verb, listed(items, most=3)) for verb, items in effects if items)

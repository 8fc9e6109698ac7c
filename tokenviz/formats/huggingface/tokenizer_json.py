"""Reads Hugging Face's tokenizer.json into our own classes."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

from tokenviz.core.errors import FormatError
from tokenviz.core.tokens import Kind, Piece
from tokenviz.formats.checks import Json, check_scores, in_id_order, part, unsupported, value
from tokenviz.formats.huggingface import after_bytes, dialect, json_rules, version_two, word_end
from tokenviz.formats.huggingface.json_rules import Rules, flatten
from tokenviz.formats.huggingface.merges import merge_table
from tokenviz.formats.huggingface.scores import all_as_tokenizers_reads
from tokenviz.formats.spelling import FALLBACK_BYTES, Spelling
from tokenviz.models.base import Model
from tokenviz.models.bpe import BPE
from tokenviz.models.encoder import Encoder
from tokenviz.models.unigram import Unigram
from tokenviz.models.word_level import WordLevel
from tokenviz.models.wordpiece import WordPiece
from tokenviz.text import patterns
from tokenviz.text.pipeline import Pipeline
from tokenviz.text.pre_tokenizers import Metaspace
from tokenviz.text.special import AddedToken

ADDED_FLAGS = ("single_word", "lstrip", "rstrip", "normalized", "special")


def read(document: Json) -> Encoder:
    if document.get("version") == "2.0":
        with part("list of rules"):
            document = version_two.as_version_one(document)
    if document.get("version", "1.0") != "1.0":
        raise unsupported("tokenizer.json version", document["version"])
    with part("model"):
        note = value(document["model"], "tokenviz", dict, {})
        markers_are_text = value(note, "markers_are_text", bool, False)
        own_patterns = {dialect.to_file(p): p for p in value(note, "patterns", list, [])}
        for pattern in own_patterns.values():
            patterns.compiled(pattern)
        named, templates = _texts(note, "named_tokens"), _texts(note, "chat_templates")
    with part("normalizer or pre-tokenizer"):
        rules, end_symbol = _read_rules(document, own_patterns, markers_are_text)
    with part("model"):
        spec = value(document, "model", dict)
        algorithm = _algorithm(spec)
        spelling = _spelling(spec, algorithm, rules, end_symbol)
        vocabulary = _Vocabulary(spec, algorithm, spelling)
    with part("list of added tokens"):
        added = vocabulary.add(value(document, "added_tokens", list, []))
        if markers_are_text and algorithm == "BPE":
            vocabulary.drop_added(value(note, "entries", int, 0), added)
        for token_id in value(note, "control_tokens", list, []):
            vocabulary.mark(vocabulary.pieces[token_id].data.decode(), Kind.SPECIAL)
    with part("model"):
        model = vocabulary.model(separate_end=bool(end_symbol), lookalikes=not markers_are_text)
        model = after_bytes.without_crossing_merges(model, rules.pre_tokenizers)
    with part("decoder"):
        marks = {spelling.space, spelling.continuation, end_symbol} - {""}
        decoder, notes = json_rules.read_decoder(document.get("decoder"), marks, end_symbol)
        if algorithm == "WordLevel" and not document.get("decoder"):
            decoder = replace(decoder, space_between_words=True)
    if spec.get("dropout"):
        notes.append(
            "This tokenizer.json has BPE dropout turned on, so the `tokenizers` library skips "
            "merges at random. tokenviz shows the split without dropout."
        )
    with part("post-processor"):
        template = json_rules.read_template(document.get("post_processor"))
        size = max([len(model.pieces), *(token.id + 1 for token in added)])
        if not all(type(i) is int and 0 <= i < size for i in (*template.before, *template.after)):
            raise FormatError("The tokenizer's post-processor adds an id that it doesn't have.")
    cutters = rules.pre_tokenizers
    if markers_are_text:
        cutters = tuple(replace(c, marker="") if isinstance(c, Metaspace) else c for c in cutters)
    pipeline = Pipeline(rules.normalizers, cutters, added)
    encoder = Encoder(model, pipeline, template, decoder, notes=tuple(notes))
    return replace(encoder, named_tokens=named, chat_templates=templates)


def _texts(note: Json, key: str) -> dict[str, str]:
    by_name = value(note, key, dict, {})
    return {name: value(by_name, name, str) for name in by_name}


def _read_rules(document: Json, own_patterns: Mapping[str, str], ours: bool) -> tuple[Rules, str]:
    """The rules before the model, and the separate end-of-word symbol if there is one."""
    normalizers = list(flatten(document.get("normalizer"), "normalizers"))
    pre_tokenizers = list(flatten(document.get("pre_tokenizer"), "pretokenizers"))
    names = [rule["type"] for rule in pre_tokenizers]
    on_text = names.index("ByteLevel") + 1 if "ByteLevel" in names else len(names)
    if ours and (found := word_end.recognise(normalizers, pre_tokenizers)):
        cutters, end_symbol = list(found[0]), found[1]
        normalizers.pop()
    else:
        read_each = [
            json_rules.read_pre_tokenizers(r, own_patterns) for r in pre_tokenizers[:on_text]
        ]
        read_each += map(after_bytes.read_rule, pre_tokenizers[on_text:])
        cutters, end_symbol = [cutter for some in read_each for cutter in some], ""
    rewriters = [step for rule in normalizers for step in json_rules.read_normalizers(rule)]
    return json_rules.with_plain_spaces(rewriters, cutters, "ByteLevel" in names), end_symbol


def _algorithm(spec: Json) -> str:
    """Older files don't name their model."""
    if "type" in spec:
        if spec["type"] not in ("BPE", "WordPiece", "Unigram", "WordLevel"):
            raise unsupported("model", spec["type"])
        return str(spec["type"])
    if "merges" in spec:
        return "BPE"
    if isinstance(spec["vocab"], list):
        return "Unigram"
    return "WordPiece" if "max_input_chars_per_word" in spec else "WordLevel"


def _spelling(spec: Json, algorithm: str, rules: Rules, end_symbol: str) -> Spelling:
    prefix = value(spec, "continuing_subword_prefix", str, "")
    suffix = value(spec, "end_of_word_suffix", str, "")
    if algorithm != "BPE":
        if rules.byte_level:
            raise unsupported("model", f"byte-level {algorithm}")
        if algorithm == "WordPiece" and not prefix:
            raise unsupported("model", "WordPiece with no continuing_subword_prefix")
        return Spelling(space=rules.space, continuation=prefix if algorithm == "WordPiece" else "")
    if prefix and (suffix or spec.get("byte_fallback")):
        raise unsupported("BPE option", "continuing_subword_prefix with a suffix or byte_fallback")
    if suffix and spec.get("byte_fallback"):
        raise unsupported("BPE option", "end_of_word_suffix with byte_fallback")
    plain = Spelling(rules.byte_level, rules.space, prefix)
    return replace(plain, word_end=suffix or plain.write(Piece(end_symbol.encode())))


class _Vocabulary:
    """A model's entries, while their kinds are worked out from the rest of the file."""

    def __init__(self, spec: Json, algorithm: str, spelling: Spelling) -> None:
        self._spec, self._algorithm, self._spelling = spec, algorithm, spelling
        self._marked: list[str] = []
        if algorithm == "Unigram":
            texts = [text for text, _ in value(spec, "vocab", list)]
            if not texts:
                raise FormatError("The tokenizer's vocabulary is empty.")
            self._ids = dict(zip(texts, range(len(texts)), strict=True))
            self.pieces = spelling.read_all(texts)
            self._size = len(texts)
            unknown_id = spec.get("unk_id")
            self._unknown = None if unknown_id is None else texts[value(spec, "unk_id", int)]
        else:
            self._ids = value(spec, "vocab", dict)
            self._size = len(self._ids)
            entries = self._without_aliases()
            self.pieces = in_id_order(entries.values(), spelling.read_all(entries))
            self._unknown = spec.get("unk_token")
        if value(spec, "byte_fallback", bool, False) and not spelling.byte_level:
            for text in FALLBACK_BYTES.keys() & self._ids.keys():
                self.mark(text, Kind.FALLBACK)
        if self._unknown is not None and self._unknown in self._ids:
            self.mark(self._unknown, Kind.UNKNOWN)
        elif self._unknown is not None and not spelling.byte_level:
            raise FormatError(f"The unknown token {self._unknown!r:.40} isn't in the vocabulary.")

    def _without_aliases(self) -> dict[str, int]:
        """A byte-level file may list " the" beside "Ġthe", to give an added token that id."""
        if not self._spelling.byte_level or len(set(self._ids.values())) == len(self._ids):
            return self._ids
        spelled = {text: self._spelling.write(Piece(text.encode())) for text in self._ids}
        return {
            text: i
            for text, i in self._ids.items()
            if spelled[text] == text or self._ids.get(spelled[text]) != i
        }

    def mark(self, text: str, kind: Kind) -> None:
        data = FALLBACK_BYTES[text] if kind is Kind.FALLBACK else text.encode()
        self.pieces[self._ids[text]] = Piece(data, kind)
        self._marked.append(text)

    def add(self, entries: list[Json]) -> tuple[AddedToken, ...]:
        """Like `tokenizers`, we ignore the ids listed here: a new token takes the next free id."""
        added: dict[str, AddedToken] = {}
        next_id = self._size
        for entry in entries:
            text = value(entry, "content", str)
            if not text:
                continue
            token_id = added[text].id if text in added else self._ids.get(text, next_id)
            next_id = max(next_id, token_id + 1)
            flags = {flag: value(entry, flag, bool, False) for flag in ADDED_FLAGS}
            added[text] = AddedToken(text, token_id, **flags)
            if text in self._ids and text != self._unknown:
                piece = self.pieces[token_id]
                if flags["special"] and self._spelling.write(piece) == text:
                    self.mark(text, Kind.SPECIAL)
                elif piece.kind is Kind.UNUSED:
                    self.mark(text, Kind.ADDED)
        return tuple(added.values())

    def drop_added(self, entries: int, added: tuple[AddedToken, ...]) -> None:
        """Our export may list added tokens after the model's own entries, to pin their ids."""
        if entries > 0 and {token.id for token in added} >= set(range(entries, len(self.pieces))):
            del self.pieces[entries:]

    def model(self, *, separate_end: bool, lookalikes: bool) -> Model:
        spec, pieces = self._spec, tuple(self.pieces)
        typed = self._lookalikes() if lookalikes else {}
        if self._algorithm == "Unigram":
            scores = tuple([score + 0.0 for _, score in spec["vocab"]])
            check_scores(scores)
            if "tokenviz" not in spec:  # a file that we wrote holds our own scores exactly
                scores = all_as_tokenizers_reads(scores)
            return Unigram(pieces, scores, lookalikes=typed)
        if self._algorithm == "WordPiece":
            longest = value(spec, "max_input_chars_per_word", int, 100)
            return WordPiece(pieces, longest, lookalikes=typed)
        if self._algorithm == "WordLevel":
            return WordLevel(pieces, lookalikes=typed)
        merges = value(spec, "merges", list)
        if separate_end and self._spelling.byte_level:
            merges = [pair for pair in merges if pair != list(self._spelling.word_end)]
        attached: Literal["attached"] | None = "attached" if self._spelling.word_end else None
        return BPE(
            pieces,
            merge_table(merges, self._ids, self._spelling.continuation),
            base="bytes" if self._spelling.byte_level else "chars",
            word_end="separate" if separate_end else attached,
            prefixed=bool(self._spelling.continuation),
            whole_word_first=value(spec, "ignore_merges", bool, False),
            fuse_unknown=value(spec, "fuse_unk", bool, False),
            lookalikes=typed,
        )

    def _lookalikes(self) -> dict[bytes, int]:
        texts, prefix = self._marked, self._spelling.continuation
        if prefix:
            texts = texts + [text for text in self._ids if text.startswith(prefix)]
        typed = ((self._spelling.text_bytes(text), self._ids[text]) for text in texts)
        return {data: token_id for data, token_id in typed if data}

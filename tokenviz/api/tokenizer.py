"""The Tokenizer: an encoder that can also explain its splits and save itself."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from os import PathLike
from typing import Any, ClassVar, Self

from tokenviz.core.display import Displayable
from tokenviz.core.tokens import Encoding
from tokenviz.corpora.documents import Field
from tokenviz.explain.chat import Chat
from tokenviz.explain.explanation import Explanation
from tokenviz.explain.streaming import stream
from tokenviz.explain.why_not import Verdict, why_not
from tokenviz.files.text import check_text
from tokenviz.formats.huggingface import export, export_folder
from tokenviz.formats.objects import as_encoder
from tokenviz.models.encoder import Encoder
from tokenviz.models.merge_order import after_merges
from tokenviz.training.corpus import Corpus
from tokenviz.training.history import Origin
from tokenviz.training.real_merges import replay
from tokenviz.training.trace import Trace


@dataclass(frozen=True, eq=False, repr=False)
class Tokenizer(Encoder, Displayable):
    """A tokenizer, trained here or loaded from a file. It never changes once made."""

    origin: Origin | None = None  # the run and step that made it, if it was trained here
    # `Run.of`, which run.py puts here. That file imports this one, so this one can't import it.
    make_run: ClassVar[Callable[[Trace], Trace]]

    @classmethod
    def of(cls, encoder: Encoder, origin: Origin | None = None) -> Self:
        parts = {part.name: getattr(encoder, part.name) for part in fields(Encoder)}
        return cls(**parts, origin=origin)

    def add_tokens(self, texts: str | Iterable[str], *, special: bool = False) -> Self:
        """A new tokenizer that also matches these texts whole. Every old id keeps its meaning."""
        return replace(super().add_tokens(texts, special=special), origin=None)

    def at(self, merges: int) -> Self:
        """A BPE tokenizer as it was after its first `merges` merges. Every token keeps its id."""
        earlier = after_merges(self, merges)
        return self if earlier is self else replace(earlier, origin=None)

    def replay(
        self, corpus: Corpus, merges: int | None = None, *, field: Field = None, raw: bool = False
    ) -> Any:
        """A `Run` that makes this BPE tokenizer's own merges, in their order, on your corpus.

        Its counts are from your corpus, and not from the data that the tokenizer was trained on.
        Give `merges` to replay only the first ones. `field` and `raw` are as in `train`.
        """
        return type(self).make_run(replay(self, corpus, merges, field, raw))

    def save(self, path: str | PathLike[str]) -> None:
        """Write a tokenizer.json, which Hugging Face's libraries load too.

        Given a folder, write the files that transformers' `from_pretrained` loads.
        """
        if export_folder.means_folder(path):
            export_folder.save(self, path)
        else:
            export.save(self, path)

    def encode_chat(
        self,
        messages: Sequence[Mapping[str, Any]],
        add_generation_prompt: bool = True,
        *,
        tools: Sequence[Mapping[str, Any]] | None = None,
    ) -> Encoding:
        """Encode a conversation as the model's own chat template writes it.

        Each message has a "role" and a "content". `tools` is a list of JSON schemas.
        """
        return Chat(self, messages, add_generation_prompt, tools).encoding

    def decode_stream(self, ids: Iterable[int], *, skip_special_tokens: bool = False) -> list[str]:
        """The text that each id adds. Bytes are held back until their character is complete."""
        return [step.text for step in stream(self, ids, skip_special_tokens=skip_special_tokens)]

    def explain(
        self, text: str, *, add_special_tokens: bool = False, match_special_tokens: bool = True
    ) -> Explanation:
        """Follow a text through every stage. `str()` of the result tells the story."""
        check_text(text)
        return Explanation(self, text, add_special_tokens, match_special_tokens)

    def why_not(
        self, parts: Sequence[str | bytes], *, match_special_tokens: bool = True
    ) -> Verdict:
        """Why the text that these parts spell isn't split into them.

        A part may be written as another tool shows it, such as "Ġriver", "▁the" or "##s".
        """
        return why_not(self, parts, match_special_tokens=match_special_tokens)


def as_tokenizer(thing: object) -> Tokenizer:
    """One of ours as it is, or a copy of another library's tokenizer object."""
    return thing if isinstance(thing, Tokenizer) else Tokenizer.of(as_encoder(thing))

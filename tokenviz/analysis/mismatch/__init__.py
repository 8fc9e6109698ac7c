"""Can a model that was trained with one tokenizer be run with another?

The answer comes from comparing what the two are, part by part: no set of test texts could prove
them equal. Texts are only used to show a difference.
"""

from collections.abc import Iterable
from itertools import chain

from tokenviz.analysis.mismatch import probes
from tokenviz.analysis.mismatch.chat import CHAT_PARTS, not_compared
from tokenviz.analysis.mismatch.identity import fingerprint, identity
from tokenviz.analysis.mismatch.parts import findings_of
from tokenviz.analysis.mismatch.result import DifferingText, TokenizerComparison
from tokenviz.api.tokenizer import Tokenizer, as_tokenizer
from tokenviz.files.text import checked_texts

__all__ = ["DifferingText", "TokenizerComparison", "compare_tokenizers", "fingerprint"]


def compare_tokenizers(
    a: Tokenizer, b: Tokenizer, texts: Iterable[str] = ()
) -> TokenizerComparison:
    """Compare two tokenizers part by part, and look for a text that shows any difference.

    Your own `texts` are tried first.
    """
    a, b = as_tokenizer(a), as_tokenizer(b)
    first, second = identity(a), identity(b)
    shared = [token for token in first.ids if token in second.ids]
    renumbered = [token for token in shared if first.ids[token] != second.ids[token]]
    findings = findings_of(a, b, renumbered)
    changes_ids = any(sentence for part, sentence in findings.items() if part not in CHAT_PARTS)
    aimed = probes.aimed(first, second) if changes_ids else ()
    own = checked_texts(texts, "Each text to try")
    example, tried = _search(a, b, chain(own, probes.EVERYDAY, aimed))
    if example and not changes_ids:
        findings["behaviour"] = "Every part looks the same, yet a text gets different ids."
    return TokenizerComparison(
        (a.name or a.model.name, b.name or b.model.name),
        (first.fingerprint, second.fingerprint),
        (a.vocab_size, b.vocab_size),
        len(shared),
        len(shared) - len(renumbered),
        tuple(findings),
        {part: sentence for part, sentence in findings.items() if sentence},
        example,
        tried,
        not_compared(a, b),
    )


def _search(a: Tokenizer, b: Tokenizer, texts: Iterable[str]) -> tuple[DifferingText | None, int]:
    tried: set[str] = set()
    for text in texts:
        if text in tried:
            continue
        tried.add(text)
        for special in (False, True) if a.template != b.template else (False,):
            ours, theirs = (one.encode(text, add_special_tokens=special) for one in (a, b))
            if ours.ids != theirs.ids:
                return DifferingText(text, ours, theirs, special), len(tried)
    return None, len(tried)

"""The example corpora. Each works offline and comes with suitable training options."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from tokenviz.core.errors import UnavailableError
from tokenviz.corpora import udhr


@dataclass(frozen=True)
class Example:
    key: str
    title: str
    description: str
    load: Callable[[], str | dict[str, int]]
    sample: str  # A short text to colour while the training replays.
    held_out: Callable[[], str] | None  # Unseen text of the same kind.
    options: Mapping[str, Mapping[str, object]]  # Keywords for `train`, by algorithm.


CHALLENGE = "near"  # the key of the example on which Train offers “Beat BPE”

_SCRIPTS = ("eng", "spa", "rus", "arb", "hin", "tha2", "cmn_hans")
_UNSPACED = ("tha2", "jpn")
_MODULES = ("argparse", "calendar", "configparser", "difflib", "pprint", "statistics", "textwrap")
_UNSEEN_MODULES = ("fractions", "shlex")

_CATS = {"cat": 10, "cats": 3, "car": 5, "rat": 4, "art": 2}
_CATS_SEED = [*"acrst", "ca", "ra", "rt", "ts", "car", "cat"]
_HUG = {"hug": 10, "pug": 5, "pun": 12, "bun": 4, "hugs": 5}
_HUG_SEED = [*"hugpnbs", "hu", "ug", "pu", "un", "bu", "hug", "gs", "ugs"]
_LOW = {"low": 5, "lower": 2, "newest": 6, "widest": 3}
_NEAR = {"near": 5, "new": 3, "car": 3, "sea": 4}
_RENEW = {" new": 2, " renew": 2, "set": 1, " reset": 1}

# Worked examples are done on characters, a word at a time, as on a blackboard.
_MERGE_BY_HAND = {"base": "chars", "pre_tokenizer": "whitespace", "min_frequency": 1}
_PRUNE_BY_HAND = {"pre_tokenizer": "whitespace", "prune": "exact", "byte_fallback": False}


def _story(name: str) -> str:
    return (Path(__file__).parent / "stories" / f"{name}.txt").read_text("utf-8")


def _declaration(keys: tuple[str, ...], held_out: bool = False) -> str:
    articles: list[str] = []
    for training, unseen in map(udhr.split_articles, keys):
        articles += unseen if held_out else training
    return "\n".join(articles)


def _manual(held_out: bool = False) -> str:
    from pydoc_data.topics import topics

    paragraphs = re.split(r"\n\n+", "\n\n".join(topics[name] for name in sorted(topics)))
    # Topics repeat one another, so a paragraph is held out wherever it appears.
    unseen = set(list(dict.fromkeys(paragraphs))[19::20])
    return "\n\n".join(part for part in paragraphs if (part in unseen) == held_out)


def _source(modules: tuple[str, ...]) -> str:
    sources = []
    for module in modules:
        spec = find_spec(module)
        if not (spec and spec.origin and spec.origin.endswith(".py")):
            raise UnavailableError("This Python was installed without its library's source code.")
        sources.append(Path(spec.origin).read_text("utf-8"))
    return "\n".join(sources)


def _sized(merges: int, pieces: int, **shared: object) -> dict[str, dict[str, object]]:
    return {
        "bpe": {"merges": merges, **shared},
        "unigram": {"vocab_size": pieces, **shared},
        "wordpiece": {"merges": merges, **shared},
    }


_ALL = (
    Example(
        key="fable",
        title="A short story",
        description="A model-written fable about a lighthouse keeper and an otter. "
        "Watch stems such as “light” and endings such as “ing” appear.",
        load=partial(_story, "lighthouse"),
        sample="The keeper was climbing the winding stairs, and the otter relighted the lamp.",
        held_out=partial(_story, "fog"),
        options=_sized(merges=250, pieces=500),
    ),
    Example(
        key="cats",
        title="cat, cats, car, rat, art",
        description="Five words on which Unigram can be followed on paper. Watch EM change the "
        "best split of “cats”, and then see which removals are free and which cost something.",
        load=_CATS.copy,
        sample="cat cats car rat art rats carts",
        held_out=None,
        options={
            "bpe": {**_MERGE_BY_HAND, "merges": 6},
            "unigram": {
                **_PRUNE_BY_HAND,
                "prune": "approximate",
                "em": "plain",
                "vocab_size": 9,
                "seed_pieces": _CATS_SEED,
            },
            "wordpiece": {**_MERGE_BY_HAND, "merges": 6},
        },
    ),
    Example(
        key="hug",
        title="hug, pug, pun, bun, hugs",
        description="The five words of the Hugging Face course, with its rules: the first pair "
        "seen wins a tie, WordPiece scores by ratio, and Unigram prunes by exact loss, with no EM.",
        load=_HUG.copy,
        sample="hug pug pun bun hugs bug unhug",
        held_out=None,
        options={
            "bpe": {**_MERGE_BY_HAND, "merges": 7, "tie_break": "first_seen"},
            "unigram": {**_PRUNE_BY_HAND, "vocab_size": 9, "seed_pieces": _HUG_SEED},
            "wordpiece": {
                **_MERGE_BY_HAND,
                "merges": 7,
                "tie_break": "first_seen",
                "score": "ratio",
            },
        },
    ),
    Example(
        key=CHALLENGE,
        title="Beat BPE: choose every merge",
        description="Four words on which BPE's greedy merges don't give the shortest corpus.",
        load=_NEAR.copy,
        sample="near new car sea",
        held_out=None,
        options={
            "bpe": {**_MERGE_BY_HAND, "merges": 2},
            "unigram": {**_PRUNE_BY_HAND, "vocab_size": 10},
            "wordpiece": {**_MERGE_BY_HAND, "merges": 2},
        },
    ),
    Example(
        key="low",
        title="low, lower, newest, widest",
        description="The four words of Sennrich, Haddow and Birch (2016). For BPE a symbol marks "
        "the end of each word, and the first pair seen wins a tie.",
        load=_LOW.copy,
        sample="low lower newest widest lowest newer wider",
        held_out=None,
        options={
            "bpe": {**_MERGE_BY_HAND, "merges": 10, "tie_break": "first_seen", "end_of_word": True},
            "unigram": {**_PRUNE_BY_HAND, "vocab_size": 15},
            "wordpiece": {**_MERGE_BY_HAND, "merges": 10, "tie_break": "first_seen"},
        },
    ),
    Example(
        key="cs336",
        title="low, lower, newest, widest (CS336)",
        description="The same four words, with the rules of Stanford's CS336 course: there is no "
        "end-of-word symbol, and the pair that comes last alphabetically wins a tie.",
        load=_LOW.copy,
        sample="low lower newest widest lowest newer wider",
        held_out=None,
        options={
            "bpe": {**_MERGE_BY_HAND, "merges": 12, "tie_break": "greatest_pair"},
            "unigram": {**_PRUNE_BY_HAND, "vocab_size": 15},
            "wordpiece": {**_MERGE_BY_HAND, "merges": 12, "tie_break": "greatest_pair"},
        },
    ),
    Example(
        key="renew",
        title="set new new renew reset renew",
        description="The example in the third-edition draft of Jurafsky and Martin's Speech and "
        "Language Processing. Each word keeps the space before it, and the first pair seen wins a "
        "tie. Watch BPE find the prefix “re”.",
        load=_RENEW.copy,
        sample="set new new renew reset renew newest resent",
        held_out=None,
        options={
            "bpe": {
                **_MERGE_BY_HAND,
                "pre_tokenizer": "gpt2",
                "merges": 8,
                "tie_break": "first_seen",
            },
            "unigram": {**_PRUNE_BY_HAND, "vocab_size": 10},
            "wordpiece": {**_MERGE_BY_HAND, "merges": 8, "tie_break": "first_seen"},
        },
    ),
    Example(
        key="aaab",
        title="aaabdaaabac",
        description="The classic compression example. Its pairs overlap, so BPE counts “aa” four "
        "times but can replace it only twice. The pair with the lowest ids wins a tie.",
        load=lambda: "aaabdaaabac",
        sample="aaabdaaabac",
        held_out=None,
        options={
            "bpe": {**_MERGE_BY_HAND, "merges": 3, "tie_break": "lowest_id"},
            "unigram": {**_PRUNE_BY_HAND, "vocab_size": 7},
            "wordpiece": {**_MERGE_BY_HAND, "merges": 3, "tie_break": "lowest_id"},
        },
    ),
    Example(
        key="udhr",
        title="Human rights in seven languages",
        description="English, Spanish, Russian, Arabic, Hindi, Thai and Chinese share one "
        f"vocabulary. Watch bytes become letters, then words. {udhr.CREDIT}",
        load=partial(_declaration, _SCRIPTS),
        sample="Everyone has the right to education.\nToda persona tiene derecho a la educación.\n"
        "Каждый человек имеет право на образование.\nلكل شخص الحق في التعلم.\n"
        "प्रत्येक व्यक्ति को शिक्षा का अधिकार है।\nทุกคนมีสิทธิในการศึกษา\n人人都有受教育的权利。",
        held_out=partial(_declaration, _SCRIPTS, held_out=True),
        options={
            **_sized(merges=1000, pieces=2000),
            # GPT-2's pattern would cut Hindi and Thai words at every vowel mark.
            "bpe": {"merges": 1000, "pre_tokenizer": "marks"},
        },
    ),
    Example(
        key="raw",
        title="Thai and Japanese, uncut",
        description="Two languages that put no spaces between words, with no pre-tokenizer: "
        f"the algorithm has to find the words by itself. {udhr.CREDIT}",
        load=partial(_declaration, _UNSPACED),
        sample="ทุกคนมีสิทธิในการมีชีวิต เสรีภาพ และความมั่นคงแห่งบุคคล\n"
        "すべての人は、生命、自由及び身体の安全に対する権利を有する。",
        held_out=partial(_declaration, _UNSPACED, held_out=True),
        options=_sized(merges=400, pieces=1000, base="chars", pre_tokenizer="none"),
    ),
    Example(
        key="pydoc",
        title="Python's reference manual",
        description="The technical prose behind Python's help(), large enough to grow a "
        "vocabulary of thousands. © the Python Software Foundation.",
        load=_manual,
        sample="When an exception is raised inside a generator, the interpreter unwinds the "
        "stack, evaluating each enclosing handler until one matches. Unhandled exceptions "
        "terminate the program and print a traceback.",
        held_out=partial(_manual, held_out=True),
        options=_sized(merges=4000, pieces=3000),
    ),
    Example(
        key="code",
        title="Python source code",
        description="Modules of Python's standard library. Watch indentation, keywords and "
        "“self” become tokens. © the Python Software Foundation.",
        load=partial(_source, _MODULES),
        sample="def count_pairs(self, words):\n    counts = {}\n    for word in words:\n"
        "        for pair in zip(word, word[1:]):\n"
        "            counts[pair] = counts.get(pair, 0) + 1\n    return counts",
        held_out=partial(_source, _UNSEEN_MODULES),
        options={
            **_sized(merges=2000, pieces=2000),
            "bpe": {"merges": 2000, "pre_tokenizer": "gpt4"},
        },
    ),
)

EXAMPLES: dict[str, Example] = {example.key: example for example in _ALL}
"""By key. The first is the default."""

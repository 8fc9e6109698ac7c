"""One line for each term of art, shown on hover or focus."""

from html import escape

GLOSSARY = {
    "token": "One unit of text as a model sees it: a word, part of a word, or part of a character.",
    "id": "A token's row number in the vocabulary. Ids are all that a model is given.",
    "vocabulary": "Every token that a tokenizer can produce, each with its id.",
    "corpus": "The text that a tokenizer is trained on.",
    "byte": "One of the 256 values that UTF-8 writes text in. A character takes one to four.",
    "BPE": "Byte-pair encoding: start from single symbols, and keep merging the commonest pair.",
    "WordPiece": "Merges pairs by a score while training, then encodes by longest match.",
    "Unigram": "Starts with too many pieces, each with a probability, and prunes the least missed.",
    "merge": "A rule that joins two neighbouring tokens into one.",
    "candidate": "A pair that could have merged at this step, or a piece that could have gone.",
    "rank": "A merge's place in line. When encoding, the lowest rank goes first.",
    "tie": "Two candidates with the same score. A fixed rule picks one; libraries differ in it.",
    "piece": "An entry of the vocabulary; Unigram's word for a token.",
    "seed": "Unigram's starting vocabulary: every character, and substrings that repeat.",
    "EM": "Expectation-maximization: count each piece's expected uses over all splits, then turn "
    "those counts into new probabilities.",
    "prune": "Remove the pieces that the corpus would miss least.",
    "loss": "How surprised the model is by the text: its negative log likelihood. Lower is better.",
    "nat": "A unit of loss. One nat more means that the text is e (2.718) times less probable.",
    "likelihood": "The probability that the model gives to the whole corpus.",
    "lattice": "Every way to spell a word from the vocabulary, drawn as paths through its letters.",
    "Viterbi": "The method that finds the most probable path through a lattice.",
    "longest match": "Take the longest token that fits here, move past it, and never look back.",
    "normalizer": "A rule that rewrites text before it is cut, such as lowercasing.",
    "pre-tokenizer": "A rule that cuts text into words first. No token crosses one of its cuts.",
    "pre-token": "One of the words that the pre-tokenizer hands to the model.",
    "special token": "A token with a job rather than a spelling, such as the end of a document.",
    "unknown token": "Stands for text that the vocabulary can't spell. That text is lost.",
    "byte fallback": "Spelling an unknown character as its bytes, so that nothing is lost.",
    "lost text": "Text that became the unknown token, or was dropped. It looks cheap, and is gone.",
    "held-out": "Text that training never saw, which is the only fair text to measure on.",
    "premium": "A language's tokens divided by the reference language's, for the same content.",
    "parity": "Parity-aware BPE gives each merge to the language that now needs the most tokens.",
    "alpha": "Evens out a mix: a language with share p is sampled in proportion to p to the alpha.",
    "SuperBPE": "BPE whose later merges may cross spaces, so one token can hold several words.",
    "dropout": "Skipping each possible merge at random, so that a word splits in many ways.",
    "context": "The most tokens that a model can read at once.",
    "embedding": "The row of numbers that a model keeps for a token, looked up by its id.",
    "one-hot": "A row of zeros with a single 1, at the token's id.",
    "cosine": "How nearly two vectors point the same way: 1 is the same, 0 is unrelated.",
}


def term(key: str, text: str | None = None) -> str:
    """HTML for a term with its line. `text` is the wording to show, such as the plural."""
    line = escape(GLOSSARY[key])
    return f'<span class="tv-term" tabindex="0" data-tip="{line}">{escape(text or key)}</span>'

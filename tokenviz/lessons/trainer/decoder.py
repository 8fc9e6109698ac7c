"""Check the decoder that goes with a byte-level trainer."""

from collections.abc import Callable
from typing import Any

from tokenviz.api.read import parse_tokenizer
from tokenviz.lessons.outcome import UNTOUCHED, Outcome, described, is_stub

_MERGES = {(104, 105): 256, (256, 32): 257, (195, 169): 258}  # "hi", "hi " and "é"
# Each list of ids, and the hint for a decoder that first fails on it.
_CASES = (
    ([104, 105], "Ids 0 to 255 are single bytes. Return a str."),
    ([256, 33], "A merged token's bytes are those of its left token, then those of its right."),
    ([257, 258], "A merge can use a token that an earlier merge made."),
    ([195, 177], "One character can span several tokens, so join the bytes before you decode."),
    ([104, 195], 'Not every list of ids is valid UTF-8. Decode with errors="replace".'),
)


def check_decoder(decode: Callable[..., Any]) -> Outcome:
    """`decode(ids, merges)` should return text. `merges` is a dictionary, as in minbpe."""
    if is_stub(decode):
        return UNTOUCHED
    model = "minbpe v1\n\n0\n" + "".join(f"{left} {right}\n" for left, right in _MERGES)
    tokenizer = parse_tokenizer({"exercise.model": model.encode()})
    for number, (ids, hint) in enumerate(_CASES, 1):
        expected = tokenizer.decode(ids)
        try:
            given = decode(list(ids), dict(_MERGES))
        except Exception as error:  # whatever the student's code raises is their result
            result = ("Your decoder raised", described(error))
        else:
            if isinstance(given, str) and given == expected:
                continue
            result = ("Your decoder returned", f"{given!r:.160}")
        facts = (("The call", f"decode({ids}, {_MERGES})"), result, ("Expected", repr(expected)))
        return Outcome("failed", f"Test case {number} of {len(_CASES)} failed.", facts, hint)
    return Outcome("passed", f"All {len(_CASES)} test cases pass.")

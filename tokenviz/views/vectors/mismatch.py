"""Two tokenizers, compared part by part."""

from html import escape

from tokenviz.analysis.mismatch import TokenizerComparison
from tokenviz.views.markup import note, panel, running_text, sentence, side_by_side
from tokenviz.views.tokens import chips_html

_MOST_TOKENS = 40


def comparison_html(comparison: TokenizerComparison) -> str:
    verdict, _, reason = comparison.verdict.partition(":")
    tone = "tv-good" if comparison.compatible else "tv-bad"
    checks = "".join(_check(part, comparison.differences.get(part)) for part in comparison.checked)
    headline = sentence(f'<b class="{tone}">{verdict}:</b>{escape(reason)}')
    if comparison.caveat:
        headline += note(escape(comparison.caveat))
    return headline + side_by_side(
        panel("Part by part", f'<table class="tv-table tv-v-table">{checks}</table>'),
        f'<div class="tv-v-stack">{_evidence(comparison)}{_fingerprints(comparison)}</div>',
    )


def _check(part: str, difference: str | None) -> str:
    mark = '<td class="tv-bad">✕</td>' if difference else '<td class="tv-good">✓</td>'
    return (
        f'<tr>{mark}<th scope="row">{part}</th><td>{running_text(difference or "same")}</td></tr>'
    )


def _evidence(comparison: TokenizerComparison) -> str:
    example = comparison.first_difference
    if example is None:
        return panel(
            "Tried on sample texts", f'<p class="tv-v-writing">{escape(comparison.evidence)}</p>'
        )
    sides = "".join(
        f'<div class="tv-v-side"><b>{side}</b> '
        f"<div>{chips_html(encoding.tokens, most=_MOST_TOKENS)}</div></div>"
        for side, encoding in (("A", example.a), ("B", example.b))
    )
    quoted = f'<p class="tv-v-writing">“<bdi>{running_text(example.text, 200)}</bdi>”</p>'
    heading = escape(comparison.evidence.removesuffix(":"))
    return panel(heading, f"{quoted}<div data-group>{sides}</div>")


def _fingerprints(comparison: TokenizerComparison) -> str:
    sides = zip(
        "AB", comparison.fingerprints, comparison.names, comparison.vocab_sizes, strict=True
    )
    lines = "".join(
        f'<div class="tv-v-side"><b>{side}</b> <div><span class="tv-label">{mark}</span> &ensp;'
        f"<bdi>{running_text(name, 80)}</bdi>, {size:,} entries</div></div>"
        for side, mark, name, size in sides
    )
    about = "A fingerprint is a hash of all these parts. It doesn't depend on the file's layout."
    return panel("Fingerprints", lines + note(about))

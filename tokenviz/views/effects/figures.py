"""Numbers that range over many orders of magnitude, and the tables that show them."""

from collections.abc import Iterable
from math import log

from tokenviz.views import markup

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def probability(value: float) -> str:
    """Never rounds a small probability to 0, or a large one to 1.

    >>> [probability(p) for p in (0.9659, 0.0000119, 6.2e-9, 0.99999, 0)]
    ['0.966', '0.000012', '6×10⁻⁹', 'over 0.999', '0']
    """
    if value in (0, 1):
        return f"{value:.0f}"
    if value > 0.9995:
        return "over 0.999"
    if value >= 0.01:
        return f"{value:.3f}"
    if value >= 0.00001:
        exponent = int(f"{value:.1e}".partition("e")[2])
        return f"{value:.{1 - exponent}f}"
    digit, _, power = f"{value:.0e}".partition("e")
    return f"{digit}×10{_raised(int(power))}"


def times(log_ratio: float) -> str:
    """A ratio, given as its natural log, to two significant figures.

    >>> times(1), times(13.54), times(90.1)
    ('2.7 times', '760,000 times', '10³⁹ times')
    """
    power = log_ratio / log(10)
    if power >= 9:
        return f"10{_raised(round(power))} times"
    ratio = float(f"{10**power:.2g}")
    return f"{ratio:,.0f} times" if ratio >= 10 else f"{ratio:.1f} times"


def probability_html(value: float) -> str:
    """A bar from 0 to 1, followed by its number."""
    return f'<span class="tve-meter">{markup.bar(value)}<span>{probability(value)}</span></span>'


def side_by_side(panels: Iterable[str]) -> str:
    return markup.side_by_side(*panels, kind="tve-panels")


def _raised(power: int) -> str:
    return str(power).translate(_RAISED)

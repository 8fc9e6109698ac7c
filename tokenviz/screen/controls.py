"""Draws controls as plain HTML inputs. Each reports its `data-key` and its value, as text."""

import math
from collections.abc import Callable
from dataclasses import replace
from html import escape
from typing import Any, TypeVar

from tokenviz.core.errors import InputError
from tokenviz.core.prose import listed
from tokenviz.pages.shared import controls
from tokenviz.pages.shared.blocks import Change
from tokenviz.pages.shared.controls import Control
from tokenviz.pages.shared.state import as_text
from tokenviz.pretrained import CATALOGUE
from tokenviz.screen.drawing import Drawing, draw, tag

Chooser = TypeVar("Chooser", controls.Choice, controls.Choices)


@draw.register
def _choice(choice: controls.Choice, drawing: Drawing) -> str:
    choice = _as_offered(choice, [choice.value], drawing)
    options, values = choice.options, list(choice.options)
    if choice.style == "slider":
        _listen(choice, drawing, lambda index: values[min(int(index), len(values) - 1)])
        shown = as_text(list(options.values()))
        index = values.index(choice.value)
        return _range(choice, options[choice.value], index, 0, len(values) - 1, data_titles=shown)
    by_text = {as_text(value): value for value in values}
    _listen(choice, drawing, lambda text: by_text.get(text, choice.value))
    if choice.style == "list":
        html = "".join(
            tag("option", escape(title), value=as_text(value), selected=value == choice.value)
            for value, title in options.items()
        )
        return _field(choice, tag("select", html, **_shared(choice)))
    buttons = (_option(choice, "radio", value, value == choice.value) for value in values)
    return _fieldset(choice, "".join(buttons), choice.style)


@draw.register
def _choices(choices: controls.Choices, drawing: Drawing) -> str:
    """Each input reports one option. Adding or removing it twice is the same as doing so once."""
    chosen = list(choices.value)
    choices = _as_offered(choices, chosen, drawing)
    by_text = {as_text(value): value for value in choices.options}
    is_full = choices.most is not None and len(chosen) >= choices.most

    def added(text: str) -> list[Any]:
        if text not in by_text or by_text[text] in chosen:
            return chosen
        if is_full:
            raise InputError(
                f"“{choices.label}” can have {choices.most} at most. Remove one first."
            )
        return [*chosen, by_text[text]]

    def removed(text: str) -> list[Any]:
        return [one for one in chosen if as_text(one) != text]

    if choices.style == "pills":
        _listen(choices, drawing, lambda t: removed(t) if by_text.get(t) in chosen else added(t))
        boxes = (_option(choices, "checkbox", value, value in chosen) for value in choices.options)
        return _fieldset(choices, "".join(boxes), "pills")
    _listen(choices, drawing, added)
    drawing.handlers[f"remove-{choices.key}"] = lambda text: choices.change(removed(text))
    tags = "".join(_tag(choices, value) for value in chosen)
    box, matches = _search(choices)
    return _field(choices, tag("div", tags + box, class_="tags") + matches)


def _search(choices: controls.Choices) -> tuple[str, str]:
    """A search box, and the list of options that `static/search.js` filters under it."""
    list_id = f"{_id(choices)}-options"
    box = tag(
        "input",
        None,
        id=_id(choices),
        role="combobox",
        placeholder="Add…" if choices.value else choices.placeholder or "Add…",
        autocomplete="off",
        spellcheck="false",
        disabled=choices.disabled,
        aria_autocomplete="list",
        aria_expanded="false",
        aria_controls=list_id,
        data_adds=choices.key,
    )
    options = "".join(
        tag("div", escape(title), role="option", id=f"{list_id}-{at}", data_value=as_text(value))
        for at, (value, title) in enumerate(choices.options.items())
        if value not in choices.value
    )
    # A list that scrolls would otherwise be a stop for the Tab key.
    listbox = tag("div", options, role="listbox", id=list_id, aria_label="Matches", tabindex=-1)
    nothing = tag("p", "Nothing matches.", class_="note")
    return box, tag("div", tag("div", listbox + nothing), class_="matches")


@draw.register
def _toggle(toggle: controls.Toggle, drawing: Drawing) -> str:
    _listen(toggle, drawing, lambda text: text == "true")
    box = tag(
        "input", None, type="checkbox", role="switch", checked=toggle.value, **_shared(toggle)
    )
    return tag("div", box + _label(toggle), class_="toggle")


@draw.register
def _slider(slider: controls.Slider, drawing: Drawing) -> str:
    _listen(slider, drawing, lambda text: _number_from(text, slider))
    shown = f"{slider.value:,g}"
    return _range(slider, shown, slider.value, slider.lowest, slider.highest, step=slider.step)


@draw.register
def _number(number: controls.Number, drawing: Drawing) -> str:
    def parse(text: str) -> float | None:
        return None if number.placeholder and not text.strip() else _number_from(text, number)

    _listen(number, drawing, parse)
    # A text box, because a browser's number box silently turns "2,5" into 25.
    shown = {
        "value": "" if number.value is None else number.value,
        "placeholder": number.placeholder,
    }
    return _field(number, tag("input", None, inputmode="decimal", **shown, **_shared(number)))


@draw.register
def _text(text: controls.Text, drawing: Drawing) -> str:
    _listen(text, drawing, str)
    shared = _shared(text) | {"placeholder": text.placeholder, "spellcheck": "false"}
    shared["data_live"] = text.live
    if text.one_line or (text.rows == 1 and not text.live):
        return _field(text, tag("input", None, value=text.value, **shared), "wide")
    # HTML drops a line break that comes straight after the opening tag.
    area = tag("textarea", "\n" + escape(text.value), rows=text.rows, **shared)
    return _field(text, area, "wide")


@draw.register
def _button(button: controls.Button, drawing: Drawing) -> str:
    key = f"button-{button.key}"
    drawing.handlers[key] = lambda _: button.change
    look = {"class_": button.primary and "primary", "disabled": button.disabled}
    return tag("button", escape(button.label), data_key=key, **look)


@draw.register
def _upload(upload: controls.Upload, drawing: Drawing) -> str:
    drawing.uploads[upload.key] = upload
    field = Control(upload.key, upload.label, None, help=upload.help)
    box = tag(
        "input", None, type="file", multiple=upload.several, id=_id(field), data_upload=upload.key
    )
    html = _field(field, box, "wide")
    if files := drawing.host.files.get(upload.key):
        using = f"Using {listed(file.name for file in files)}. A link can't carry uploaded files."
        html += tag("p", escape(using), class_="note") + tag(
            "button", "Remove", data_remove=upload.key
        )
    return tag("div", html, class_="row center upload")


def _as_offered(control: Chooser, chosen: list[Any], drawing: Drawing) -> Chooser:
    """In the app, a user may type any tokenizer's name. Here, the host's own are listed."""
    if not control.accepts_new:
        return control
    options = dict(control.options)
    if CATALOGUE.keys() <= options.keys():
        for key in CATALOGUE.keys() - set(chosen):
            if not drawing.host.offers(key):
                del options[key]
        options |= drawing.host.titles
    return replace(control, options=options, help=control.list_help)


def _listen(control: Control, drawing: Drawing, parse: Callable[[str], Any]) -> None:
    def handle(text: str) -> Change:
        return control.change(parse(text))

    drawing.handlers[control.key] = handle


def _number_from(text: str, control: controls.Slider | controls.Number) -> float:
    is_whole = isinstance(control.step, int)
    highest = math.inf if control.highest is None else control.highest
    try:
        number = int(text) if is_whole else float(text)
    except ValueError:
        kind = "a whole number, with no commas" if is_whole else "a number, such as 2.5"
        raise InputError(f"“{control.label}” must be {kind}. It hasn't been changed.") from None
    if not control.lowest <= number <= highest or math.isinf(number):
        upper = "" if control.highest is None else f" and at most {highest:,g}"
        raise InputError(f"“{control.label}” must be at least {control.lowest:,g}{upper}.")
    return number


def _id(control: Control) -> str:
    return f"control-{control.key}"


def _shared(control: Control) -> dict[str, Any]:
    return {"id": _id(control), "data_key": control.key, "disabled": control.disabled}


def _label(control: Control, element: str = "label", more: str = "") -> str:
    target = _id(control) if element == "label" else None
    label = tag(element, escape(control.label), for_=target)
    if control.help:
        label += tag("span", "?", class_="help", tabindex=0, role="note", aria_label=control.help)
    return tag("div", label + more, class_="unseen" if control.hide_label else "label")


def _field(control: Control, html: str, kind: str = "", beside_label: str = "") -> str:
    style = f"--width:{control.width}px" if control.width else None
    label = _label(control, more=beside_label)
    return tag("div", label + html, class_=f"field {kind}", style=style)


def _range(control: Control, shown: str, value: float, low: float, high: float, **more: Any) -> str:
    attributes = {"min": low, "max": high, **more, "value": value, "aria_valuetext": shown}
    slider = tag("input", None, type="range", **attributes, **_shared(control))
    return _field(control, slider, "slider", tag("output", escape(shown), aria_live="off"))


def _fieldset(control: Control, html: str, style: str) -> str:
    options = tag("div", html, class_=style, role="group", aria_label=control.label)
    return tag("div", _label(control, "span") + options, class_="field")


def _option(control: controls.Choice | controls.Choices, kind: str, value: Any, on: bool) -> str:
    text = as_text(value)
    attributes = _shared(control) | {"id": f"{_id(control)}-{text}", "name": control.key}
    box = tag("input", None, type=kind, value=text, checked=on, **attributes)
    return tag("label", box + escape(control.options[value]))


def _tag(choices: controls.Choices, value: Any) -> str:
    title = choices.options.get(value, str(value))
    key = f"remove-{choices.key}"
    attributes = {"data_key": key, "value": as_text(value), "aria_label": f"Remove {title}"}
    return tag("button", escape(title), class_="tag", disabled=choices.disabled, **attributes)

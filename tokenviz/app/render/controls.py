"""Controls as Streamlit widgets. A widget always shows the value that the page's state has."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from tokenviz.app.drawing import app_static, component
from tokenviz.app.host import act, session
from tokenviz.app.render.dispatch import draw
from tokenviz.app.tab import is_news, tab
from tokenviz.pages.shared.controls import (
    Button,
    Choice,
    Choices,
    Control,
    Number,
    Slider,
    Text,
    Toggle,
)
from tokenviz.views.assets import static


@draw.register
def _choice(choice: Choice) -> None:
    label, values = choice.label, list(choice.options)
    if choice.style == "tabs":
        _tabs(choice)
        return
    shared = {"format_func": _title_in(choice), **_keywords(choice, choice.value)}
    if choice.style == "segments":
        st.segmented_control(
            label, values, default=choice.value, required=True, size="large", wrap=True, **shared
        )
    elif choice.style == "pills":
        st.pills(label, values, default=choice.value, **shared)
    elif choice.style == "slider":
        st.select_slider(label, values, choice.value, **shared)
    else:
        index = values.index(choice.value) if choice.value in values else None
        st.selectbox(label, values, index, accept_new_options=choice.accepts_new, **shared)


def _tabs(choice: Choice) -> None:
    """Only the row of tabs. The page's next blocks are the open tab's content."""
    by_title = {title: value for value, title in choice.options.items()}
    tied = _tie(choice, choice.options[choice.value], by_title.__getitem__)
    # A new default would make a new row of tabs, and the keyboard's focus would be lost.
    first = f"first-{tied['key']}"
    if tied["key"] not in st.session_state:
        st.session_state[first] = choice.options[choice.value]
    with st.container(key=f"tabs-{choice.key}"):
        st.tabs(list(by_title), default=st.session_state[first], **tied)


@draw.register
def _choices(choices: Choices) -> None:
    label, values = choices.label, list(choices.options)
    shared = {"format_func": _title_in(choices), **_keywords(choices, list(choices.value))}
    shared["default"] = list(choices.value)
    if choices.style == "pills":
        st.pills(label, values, selection_mode="multi", **shared)
        return
    st.multiselect(
        label,
        values,
        max_selections=choices.most,
        accept_new_options=choices.accepts_new,
        placeholder=choices.placeholder,
        select_all=False,
        **shared,
    )


@draw.register
def _toggle(toggle: Toggle) -> None:
    st.toggle(toggle.label, toggle.value, **_keywords(toggle, toggle.value))


@draw.register
def _slider(slider: Slider) -> None:
    keywords = _keywords(slider, slider.value)
    st.slider(
        slider.label, slider.lowest, slider.highest, slider.value, step=slider.step, **keywords
    )


@draw.register
def _number(number: Number) -> None:
    # Streamlit lets a box be emptied only if its default is None.
    keywords = _keywords(number, number.value) | {"value": number.value}
    if number.placeholder:
        keywords |= {"value": None, "placeholder": number.placeholder}
        st.session_state.setdefault(keywords["key"], number.value)
    if isinstance(number.step, float):
        keywords["format"] = "%g"
    st.number_input(number.label, number.lowest, number.highest, step=number.step, **keywords)


@draw.register
def _text(text: Text) -> None:
    if text.rows > 1 or (text.live and not text.one_line):
        _text_box(text)
    else:
        keywords = _keywords(text, text.value) | {"value": text.value}
        st.text_input(text.label, placeholder=text.placeholder, live=text.live, **keywords)


def _text_box(text: Text) -> None:
    """Streamlit's own text area reports only when it is left, and a reload empties it."""
    key = f"text-box-{text.key}"

    def typed() -> None:
        if (sent := st.session_state[key].get("typed")) and is_news(key, sent["at"]):
            act(text.change(str(sent["text"])), _typing_in(text))

    data = {
        "key": text.key,
        "label": text.label,
        "hideLabel": text.hide_label,
        "placeholder": text.placeholder,
        "text": text.value.encode(errors="replace").decode(),
        "rows": text.rows,
        "live": text.live,
        "heard": tab().reported.get(key),
        "isEcho": tab().typing_in == text.key,
    }
    component("text_box", "text_box.js", static("theme.css") + app_static("text_box.css"))(
        key=key, data=data, on_typed_change=typed, width=text.width or "stretch"
    )


def _typing_in(control: Control) -> str | None:
    return control.key if isinstance(control, Text) and control.live else None


@draw.register
def _button(button: Button) -> None:
    st.button(
        button.label,
        key=f"button-{button.key}",
        type="primary" if button.primary else "secondary",
        disabled=button.disabled,
        on_click=act,
        args=(button.change,),
    )


def _title_in(choice: Choice | Choices) -> Callable[[Any], str]:
    return lambda value: choice.options.get(value, str(value))


def _keywords(control: Control, value: Any) -> dict[str, Any]:
    keywords = {
        "help": control.help,
        "disabled": control.disabled,
        "label_visibility": "collapsed" if control.hide_label else "visible",
        **_tie(control, value),
    }
    return keywords | ({"width": control.width} if control.width else {})


def _tie(
    control: Control, value: Any, parse: Callable[[Any], Any] = lambda shown: shown
) -> dict[str, Any]:
    """Keywords for a widget that reports each change. Give it `value` as its default too."""
    memory = st.session_state
    renewals: Counter[str] = memory.setdefault("widget-renewals", Counter())
    # In a closed popover, a widget misses a value that we send it, and later reports its old one
    # as a change. So we send none: a value that changed in any other way gets a new widget, which
    # has that value as its default.
    name = _widget_name(control)
    key = f"{name}-{renewals[name]}"
    if memory.get(key, value) != value:
        renewals[name] += 1
        key = f"{name}-{renewals[name]}"
    tab().reported[name] = value

    def changed() -> None:
        if is_news(name, memory[key]):
            act(control.change(_meant(control, parse(memory[key]))), _typing_in(control))

    return {"key": key, "on_change": changed}


def _meant(control: Control, value: Any) -> Any:
    """In a list that accepts new values, Streamlit takes "gpt" and Enter for a new value."""
    if isinstance(control, Choice) and control.accepts_new:
        return _completed(value, control.options)
    if isinstance(control, Choices) and control.accepts_new:
        return list(dict.fromkeys(_completed(one, control.options) for one in value))
    return value


def _completed(typed: Any, options: Mapping[Any, str]) -> Any:
    """The option with this name, or else the first whose name starts so, or else what was typed.

    >>> options = {"gpt2": "GPT-2", "mbert": "Multilingual BERT", "a/b-large": "a/b-large"}
    >>> [_completed(typed, options) for typed in ("gpt", "multi", "gpt2-medium", "a/b")]
    ['gpt2', 'mbert', 'gpt2-medium', 'a/b']
    """
    if not typed or typed in options or "/" in typed:  # a name on the Hub is always typed in full
        return typed
    start = typed.strip().casefold()
    names = [
        (name.casefold(), value) for value, title in options.items() for name in (value, title)
    ]
    exact = [value for name, value in names if name == start]
    begun = [value for name, value in names if name.startswith(start)]
    return [*exact, *begun, typed][0]


def _widget_name(control: Control) -> str:
    """Streamlit resets a widget when any of these changes, even if its key stays the same.

    With them in the key, such a widget counts as new here too, and starts from its value.
    """
    traits = ("style", "lowest", "highest", "step", "most", "accepts_new", "rows")
    identity = [session().page, type(control).__name__]
    identity += [str(getattr(control, trait)) for trait in traits if hasattr(control, trait)]
    return "-".join(["widget", control.key, *identity])

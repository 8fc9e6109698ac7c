"""The anywidget. It carries actions from `static/widget.js` to two screens, and replies back."""

import secrets
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

import anywidget
import msgspec
import traitlets
from IPython.display import display

from tokenviz.api.tokenizer import Tokenizer
from tokenviz.core.errors import TokenvizError
from tokenviz.core.labels import with_controls_marked
from tokenviz.notebook.subject import SubjectScreen
from tokenviz.pages.shared.blocks import Change, NoResultError
from tokenviz.pages.shared.text import check_typed
from tokenviz.screen.bundle import screen_js, without_imports
from tokenviz.screen.screen import Action
from tokenviz.views.assets import themed
from tokenviz.views.markup import note

_STATIC = Path(__file__).with_name("static")
_ABOUT_STILL = "This is a saved picture. Run the cell to type your own text."
# JupyterLab says "model not found" above a saved picture, and the note says it better.
_STILL_STYLE = (
    "<style>.jp-OutputArea-child:has(+ * .tv-still) .jupyter-widgets:not(:has(*)) "
    "{ display: none }</style>"
)


class _Checked(traitlets.Any):
    allow_none = False  # or None would skip the widget's own checks


class Explorer(anywidget.AnyWidget):
    """What `tv.explore` returns. Read, set or `observe` its `text` and its `step`."""

    _esm = screen_js() + without_imports((_STATIC / "widget.js").read_text(encoding="utf-8"))
    _css = (_STATIC / "widget.css").read_text(encoding="utf-8")
    # What to show until a busy kernel answers, and the class name of the still picture to hide.
    _opening: Any = traitlets.Dict().tag(sync=True)
    # marimo runs the cells that use a widget again only when the browser changes one of its traits.
    _edits: Any = traitlets.Unicode().tag(sync=True)

    text: Any = _Checked("", help="The text in the box.").tag(sync=True)
    step: Any = _Checked(None, help="The replay's step, or None with no run.").tag(sync=True)

    def __init__(self, subject: SubjectScreen, text: str | None, step: int | None) -> None:
        if text is not None:
            check_typed(text)
            subject.session.apply(Change({"text": text}))
        if step is not None:
            subject.check_step(step)
            subject.session.apply(Change({"step": int(step)}))
        self._subject = subject
        # A kernel may answer the browser on another thread than the one that runs the cells.
        self._turn = threading.RLock()
        opening = {"drawing": subject.draw(Action("draw")), "still": f"tv-{secrets.token_hex(8)}"}
        super().__init__(text=subject.text, step=subject.step, _opening=opening)
        self.on_msg(self._answer)

    @property
    def tokenizer(self) -> Tokenizer:
        """The tokenizer on screen. Of several, it is the one that was last clicked."""
        with self._turn:
            return self._subject.tokenizer

    def __repr__(self) -> str:
        return with_controls_marked(f"<Explorer of {self._subject.title}>")

    def _ipython_display_(self) -> None:
        """The widget, and then a still picture, which the widget hides wherever it is drawn.

        As one output they would not do: JupyterLab reopens a saved notebook with only the widget's
        form, even though the widget is gone.
        """
        forms, metadata = self._repr_mimebundle_() or ({}, {})
        display(forms | {"text/html": "<span></span>"}, metadata=metadata, raw=True)  # type: ignore[no-untyped-call]
        with self._turn, suppress(TokenvizError):  # the widget shows the error
            html = self._subject.still_html() + themed(note(_ABOUT_STILL))
            html = f'<div class="tv-still {self._opening["still"]}">{_STILL_STYLE}{html}</div>'
            display({"text/html": html}, raw=True)  # type: ignore[no-untyped-call]

    @traitlets.validate("text")
    def _checked_text(self, proposal: Any) -> str:
        if proposal.value != self._subject.text:  # the page itself refuses a long paste
            check_typed(proposal.value)
        return str(proposal.value)

    @traitlets.validate("step")
    def _checked_step(self, proposal: Any) -> int | None:
        self._subject.check_step(proposal.value)
        return None if proposal.value is None else int(proposal.value)

    @traitlets.observe("text", "step")
    def _show_change(self, change: Any) -> None:
        with self._turn:
            if change.new == getattr(self._subject, change.name):
                return
            position = {"piece": None} if change.name == "step" else {}
            self._subject.session.apply(Change({change.name: change.new, **position}))
            self.send({"redraw": ["main", "detail"]})

    def _answer(self, _widget: object, message: dict[str, Any], _buffers: object) -> None:
        answer: dict[str, Any] = {"view": message["view"], "pane": message["pane"]}
        with self._turn:
            try:
                answer |= self._carry_out(
                    message["pane"], msgspec.convert(message["action"], Action)
                )
            except BaseException as error:  # the browser waits for a reply, even to an interrupt
                self.send(answer | {"reply": {"failure": repr(error)}})
                raise
            content = answer["reply"].pop("content", None)
            self.send(answer, None if content is None else [content])
        self._report()

    def _carry_out(self, pane: str, action: Action) -> dict[str, Any]:
        panes = {"main": self._subject, "detail": self._subject.detail}
        before = {name: (one.session.page, {**one.session.choices}) for name, one in panes.items()}
        if action.kind == "position":
            panes[pane].session.apply(Change(action.value))
            reply = {}
        else:
            reply = panes[pane].answer(action)
        changed = [
            name
            for name, one in panes.items()
            if before[name] != (one.session.page, one.session.choices)
        ]
        return {"reply": reply, "redraw": changed}

    def _report(self) -> None:
        """Give the traits the screen's values. Observers run last, so that none delays a reply."""
        with suppress(NoResultError):  # a run that is still being trained has no step yet
            for name in ("text", "step"):
                with self._turn:
                    self.set_trait(name, getattr(self._subject, name))

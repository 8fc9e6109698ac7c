"""`tokenviz encode`, `explain` and `fetch`."""

from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.text import Text

from tokenviz import pretrained
from tokenviz.cli.arguments import EncodingName, Pattern, TokenizerName, file_text, open_tokenizer
from tokenviz.cli.figures import AnimationPath, Dark, FigurePath, figure_outputs, font_warnings
from tokenviz.cli.output import AsJson, complain, plain, print_json, print_text
from tokenviz.cli.saving import Force, check_outputs
from tokenviz.core.errors import InputError, TokenvizError, UnavailableError
from tokenviz.explain.notation import typed_parts
from tokenviz.explain.remedies.wording import QUESTION
from tokenviz.explain.why_not import Verdict, why_not_in
from tokenviz.files.saving import PAGE
from tokenviz.views.palette import colour_slot

Step = Annotated[
    int | None, typer.Option(help="For a saved run: use the tokenizer as it was after this step.")
]
AddSpecial = Annotated[
    bool,
    typer.Option("--add-special-tokens", help="Add the model's start and end tokens, such as CLS."),
]

_TINTS = (153, 223, 158, 218, 229, 183, 216, 195)  # the app's palette, in 256 colours


def encode(
    tokenizer: TokenizerName,
    text: Annotated[
        str | None, typer.Argument(help="The text. You can also use --file or a pipe.")
    ] = None,
    file: Annotated[Path | None, typer.Option(help="Read the text from this file.")] = None,
    step: Step = None,
    pattern: Pattern = None,
    add_special_tokens: AddSpecial = False,
    encoding: EncodingName = None,
    figure: FigurePath = None,
    dark: Dark = False,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Show a text's tokens and ids."""
    if text is not None and file:
        raise InputError("Give a text or --file, not both.")
    inputs = [Path(tokenizer), file or Path("-")] if text is None else [Path(tokenizer)]
    check_outputs(inputs, figure_outputs(figure, dark=dark), force)
    loaded = open_tokenizer(tokenizer, step, pattern)
    text = file_text(file or Path("-"), encoding) if text is None else text
    result = loaded.encode(text, add_special_tokens=add_special_tokens)
    if figure:
        with font_warnings():
            result.save_figure(figure, dark=dark)
    if as_json:
        print_json({"ids": result.ids, "labels": result.labels, "offsets": result.offsets})
        return
    boxes = list(map(plain, result.labels))
    for box, token in zip(boxes, result, strict=True):
        box.stylize(f"color(16) on color({_TINTS[colour_slot(token.piece)]})")
    print_text(Text(" ").join(boxes))
    print_text(" ".join(map(str, result.ids)))
    lost = f", lost characters: {result.lost_characters:,}" if result.lost_characters else ""
    print_text(f"Tokens: {len(result):,}, characters: {len(text):,}{lost}")


def explain(
    tokenizer: TokenizerName,
    text: Annotated[str, typer.Argument(help="A word, or a short text.")],
    why_not: Annotated[
        str | None,
        typer.Option(
            help='Another split of the text or of one word in it, such as "un|happiness".'
        ),
    ] = None,
    corpus: Annotated[
        Path | None,
        typer.Option(help="With --why-not: measure the remedies' side effects on this file."),
    ] = None,
    train_again: Annotated[
        bool,
        typer.Option(
            "--train-again",
            help="With --why-not: search for changes to a saved run's training, even a large one.",
        ),
    ] = False,
    html: Annotated[Path | None, typer.Option(help="Save the explanation as a web page.")] = None,
    figure: FigurePath = None,
    animation: AnimationPath = None,
    word: Annotated[
        str | None, typer.Option(help="The word to draw. By default, the one with the most tokens.")
    ] = None,
    dark: Dark = False,
    step: Step = None,
    pattern: Pattern = None,
    add_special_tokens: AddSpecial = False,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Say why a text splits as it does, and why not another way."""
    draws_a_word = animation or (figure and why_not is None)
    if word is not None and not draws_a_word:
        raise InputError(
            "--word chooses the word to draw, so it needs --animation, or --figure without "
            "--why-not."
        )
    if why_not is None and (corpus or train_again):
        raise InputError("--corpus and --train-again are for remedies, so they need --why-not.")
    outputs = [(html, PAGE), *figure_outputs(figure, animation, dark=dark)]
    check_outputs([Path(tokenizer), *filter(None, [corpus])], outputs, force)
    loaded = open_tokenizer(tokenizer, step, pattern)
    explanation = loaded.explain(text, add_special_tokens=add_special_tokens)
    verdict = None if why_not is None else why_not_in(explanation, typed_parts(why_not))
    answer = _answer(verdict, corpus, train_again) if verdict else {}
    if html:
        explanation.save_html(html, verdict)
    with font_warnings():
        if figure and verdict:
            verdict.save_figure(figure, dark=dark)
        elif figure:
            explanation.save_figure(figure, word=word, dark=dark)
        if animation:
            explanation.save_animation(animation, word=word, dark=dark)
    if not as_json:
        stories = [answer[key] for key in ("story", "remedies_story") if answer.get(key)]
        print_text("\n\n".join([str(explanation), *stories]))
        return
    labels = [token.label for token in explanation.tokens]
    result = {"ids": explanation.ids, "labels": labels, "story": str(explanation)}
    print_json(result | {"why_not": answer} if answer else result)


def _answer(verdict: Verdict, corpus: Path | None, train_again: bool) -> dict[str, Any]:
    remedies = verdict.remedies(corpus, train_again=train_again or None)
    listing = []
    for remedy in remedies:
        effects = remedy.side_effects()
        listing.append(
            {
                "change": str(remedy.sentence),
                "corpus": effects.corpus,
                "other_words_changed": len(effects.changed),
                "tokens_before": effects.tokens_before,
                "tokens_after": effects.tokens_after,
            }
        )
    return {
        "reason": verdict.reason,
        "story": str(verdict),
        "remedies": listing,
        "remedies_story": f"{QUESTION}\n{remedies}" if verdict.evidence else "",
    }


def fetch(
    names: Annotated[
        list[str] | None,
        typer.Argument(help="Catalogue or Hub names. The default is all that need no sign-in."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Download real tokenizers now, so that they work offline later."""
    problems: dict[str, str | None] = {}
    ungated = [key for key, entry in pretrained.CATALOGUE.items() if not entry.gated]
    for name in names or ungated:
        try:
            with Console(stderr=True).status(plain(f"Fetching {name}")):
                notes = pretrained.fetch(name)
            for note in notes:
                complain(f"Note on {name}: {note}")
            problems[name] = None
        except TokenvizError as error:
            problems[name] = str(error)
        if not as_json:
            (complain if problems[name] else print_text)(f"{name}: {problems[name] or 'ready'}")
    if as_json:
        print_json([{"name": n, "ready": not why, "problem": why} for n, why in problems.items()])
    if missing := [name for name, why in problems.items() if why]:
        raise UnavailableError(f"These could not be downloaded: {', '.join(missing)}.")

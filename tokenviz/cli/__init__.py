"""The `tokenviz` command. Each subcommand imports what it needs when it runs, to start quickly."""

import os
import sys
from typing import Annotated

import typer

from tokenviz.cli import chat, check, diff, languages, predict, survey, tokenize, train, worksheet
from tokenviz.cli.output import checked_output, complain
from tokenviz.core.errors import TokenvizError

command = typer.Typer(
    help="Watch tokenizers being learned. With no command, open the app.",
    add_completion=False,
    pretty_exceptions_enable=False,
)


@command.callback(invoke_without_command=True)
def _open_by_default(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        app()


@command.command()
def app(
    port: Annotated[
        int | None,
        typer.Option(min=1, max=65535, help="The port. By default, the first free one from 8501."),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the app in a browser.")] = True,
    host: Annotated[
        str, typer.Option(help="The host to listen on. With 0.0.0.0, other computers can connect.")
    ] = "localhost",
    public: Annotated[
        bool,
        typer.Option(
            "--public", help="Serve strangers: catalogue tokenizers only, and smaller limits."
        ),
    ] = False,
) -> None:
    """Open the app."""
    from tokenviz.app.launch.server import serve

    serve(host, port, browser, public)


command.command()(train.train)
command.command()(tokenize.encode)
command.command()(chat.decode)
command.command()(chat.chat)
command.command()(tokenize.explain)
command.command()(languages.languages)
command.command()(survey.survey)
command.command()(tokenize.fetch)
command.command()(diff.diff)
command.command()(check.check)
command.command()(worksheet.worksheet)
command.command()(worksheet.mark)
command.command()(predict.predict)


def main() -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        with checked_output():
            command(prog_name="tokenviz", windows_expand_args=False)  # a text may hold * or ~
    except TokenvizError as error:
        complain(str(error))
        sys.exit(2)

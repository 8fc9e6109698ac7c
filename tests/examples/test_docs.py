"""The Python blocks and the `tokenviz` commands in README.md and docs/.

The blocks of one page run in order and share their names, as in a notebook. A comment shows a
line's result if it begins with a Python literal, as in `len(ids)  # 3, because ...`.
"""

import ast
import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

import tokenviz as tv
from tests.examples.models import fetch_models
from tokenviz.cli import command
from tokenviz.lessons import story

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "notebooks" / "README.md", *sorted(ROOT.glob("docs/*.md"))]
NO_RESULT = object()


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8"))


def commands(page):
    """The arguments of each `tokenviz` command."""
    text = "".join(blocks(page, "sh")).replace("\\\n", " ")
    lines = re.findall(r"(?m)^(?:\w+=\S+ )*(?:\.venv/bin/)?tokenviz (.*)", text)
    return list(filter(None, (shlex.split(line, comments=True) for line in lines)))


def each_page_with(examples):
    pages = [page for page in PAGES if examples(page)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


def shown_result(comment):
    """The literal that begins a comment, if the end of the comment or a comma follows it."""
    for end in range(len(comment), 0, -1):
        if comment[end : end + 1] in ("", ",", ":", ";"):
            try:
                return ast.literal_eval(comment[:end])
            except (SyntaxError, ValueError):
                continue
    return NO_RESULT


def run_block(block, names):
    """Run it, and check each result that a comment shows."""
    lines = block.encode().splitlines()  # because ast counts columns in bytes
    for statement in ast.parse(block).body:
        if not isinstance(statement, ast.Expr):
            exec(compile(ast.Module([statement], []), "<docs>", "exec"), names)
            continue
        result = eval(compile(ast.Expression(statement.value), "<docs>", "eval"), names)
        after = lines[statement.end_lineno - 1][statement.end_col_offset :].decode()
        shown = shown_result(after.strip(" #"))
        if shown is not NO_RESULT and not ast.unparse(statement).startswith("print("):
            assert result == shown, ast.unparse(statement)


@each_page_with(lambda page: blocks(page, "python"))
def test_the_python_runs_and_gives_the_results_shown(page, tmp_path, monkeypatch):
    fetch_models("".join(blocks(page, "python")))
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in blocks(page, "python"):
        run_block(block, names)


@pytest.mark.parametrize("block", ["1 + 1  # 3", "len('é')  # 2, in bytes", "['a']  # ['b']"])
def test_a_wrong_result_is_caught(block):
    with pytest.raises(AssertionError):
        run_block(block, {})


@each_page_with(commands)
def test_each_command_has_only_flags_that_exist(page):
    for name, *arguments in commands(page):
        subcommand = get_command(command).commands[name]
        subcommand.make_parser(subcommand.context_class(subcommand)).parse_args(arguments)


@pytest.fixture
def users_files(tmp_path, monkeypatch):
    """The files that the commands in the docs name."""
    monkeypatch.chdir(tmp_path)
    for name in ("book.txt", "story.txt", "notes.txt", "corpus.txt"):
        Path(name).write_text(story(), "utf-8")
    Path("reviews.jsonl").write_text('{"text": "A fine lamp."}\n{"text": "Too dim."}\n')
    Path("eng_Latn.dev").write_text("Good day\n", "utf-8")
    Path("tha_Thai.dev").write_text("สวัสดี\n", "utf-8")
    run = tv.train(story(), merges=20)
    run.save("run.json")
    Path("merges.txt").write_text("t h\nth e\n")
    Path("submissions").mkdir()
    shutil.copy("merges.txt", "submissions")
    Path("frequencies.csv").write_text("word,count\nlamp,3\nkeeper,2\n")
    Path("trained").mkdir()
    run.tokenizer.save("trained/tokenizer.json")
    shutil.copytree("trained", "deployed")


@pytest.mark.slow
@each_page_with(commands)
def test_the_commands_run(page, users_files):
    for arguments in commands(page):
        if arguments[0] in ("app", "fetch"):  # one never ends, and the other downloads everything
            continue
        fetch_models(f"tokenviz {shlex.join(arguments)}")
        result = CliRunner().invoke(command, arguments, catch_exceptions=False)
        # These two exit with status 1 to report a difference.
        allowed = (0, 1) if arguments[0] in ("diff", "check") else (0,)
        assert result.exit_code in allowed, f"{arguments}: {result.output}"

"""What the docs and notebooks of release 6a1855c show must keep working, and nothing else need.

6a1855c.json lists the names and flags that they show. The run files of both format versions are
opened by tests/training/test_saved_runs.py.
"""

import json
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

import tokenviz as tv
from tests.compatibility import surface
from tests.compatibility.links import LINKS
from tests.pages.visitor import Visitor
from tokenviz.pages.shared.state import parameters

HERE = Path(__file__).parent
RELEASED = json.loads((HERE / "6a1855c.json").read_bytes())


def accepts_the_same_calls(old, new):
    def by_position(parameters):
        names = [name.rstrip("=") for name in parameters]
        return names[: names.index("*")] if "*" in names else names

    still_there = all(name in new or f"{name}=" in new for name in old if name != "*")
    additions_are_optional = all(name in old or name[-1] in "=*" for name in new)
    same_order = by_position(new)[: len(by_position(old))] == by_position(old)
    return still_there and additions_are_optional and same_order


@pytest.mark.parametrize("new", ["b a c=", "a b", "a b c", "a b d c=", "a * b c="])
def test_the_signature_check_notices_a_break(new):
    assert not accepts_the_same_calls(["a", "b", "c="], new.split())


@pytest.mark.parametrize("module", RELEASED["modules"])
def test_documented_names_import_and_accept_the_same_calls(module):
    for name, released in RELEASED["modules"][module].items():
        found = surface.look_up(module, name)
        if released:
            assert accepts_the_same_calls(released.split(), surface.parameters(found)), name


def test_commands_keep_their_flags():
    today = surface.command_line()
    for name, flags in RELEASED["commands"].items():
        assert set(flags) <= set(today[name]), name


@pytest.mark.parametrize("link", LINKS)
def test_a_link_keeps_each_of_its_choices(link):
    visitor = Visitor(link)
    assert list(visitor.session.link_problems.children) == []
    chosen = {one.name: one.text for one in parameters(visitor.state)}
    assert dict(parse_qsl(urlsplit(link).query)).items() <= chosen.items()


def test_an_exported_tokenizer_keeps_its_ids():
    encoding = tv.load(HERE / "f194ca0-tokenizer.json").encode("the cat that")
    assert encoding.ids == [15, 3, 16, 10, 5, 16]
    assert encoding.labels == ["the</w>", "c", "at</w>", "t", "h", "at</w>"]

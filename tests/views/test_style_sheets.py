"""The outputs of a notebook share one document, so one view's styles reach all of the others."""

import re
from collections import defaultdict
from pathlib import Path

import tokenviz.views

_RULE_FOR_ONE_CLASS = re.compile(r"^(?:\.tv )?\.(tv-[\w-]+) ?[{,]", re.MULTILINE)


def test_each_class_is_styled_in_one_sheet():
    sheets = defaultdict(set)
    for sheet in Path(tokenviz.views.__file__).parent.rglob("*.css"):
        for name in _RULE_FOR_ONE_CLASS.findall(sheet.read_text(encoding="utf-8")):
            sheets[name].add(sheet.name)
    assert sheets["tv-chip"] == {"theme.css"}
    assert {name: found for name, found in sheets.items() if len(found) > 1} == {}

"""A program's strings by key: Android XML, Java properties and YAML.

Only parallel text is read this way. In a corpus, these files are source code like any other.
"""

import re
from collections.abc import Callable
from typing import Any
from xml.etree.ElementTree import Element

from tokenviz.core import limits
from tokenviz.core.errors import InputError
from tokenviz.files.extras import optional
from tokenviz.files.input_file import InputFile
from tokenviz.files.readers.bilingual import parse_xml
from tokenviz.files.readers.records import Records

Locale = dict[str, Any]

_ANDROID_QUOTE = re.compile(r'(\\.)|"')
_YAML_FILE = limits.Limit("a YAML file", 2 * limits.MEGABYTE)  # PyYAML is slow.


def _read_android(file: InputFile) -> Locale:
    strings: Locale = {}
    for entry in parse_xml(file, "resources", "a file of Android strings"):
        if entry.get("translatable") == "false":
            continue
        key = f"{entry.tag} {entry.get('name')} {entry.get('product', '')}"
        if entry.tag == "string":
            strings[key] = _android_text(entry)
        elif entry.tag in ("plurals", "string-array"):
            for index, item in enumerate(entry):
                strings[f"{key} {item.get('quantity', index)}"] = _android_text(item)
    return strings


def _android_text(element: Element) -> str:
    """Android collapses white space, drops bare quotation marks and uses Java's escapes."""
    text = re.sub(r"[ \t\n]+", " ", "".join(element.itertext())).strip()
    if text.startswith(("@", "?")):  # A reference to another resource, such as @string/app_name.
        return ""
    unescape = optional("javaproperties", "Reading Android strings").unescape
    return str(unescape(_ANDROID_QUOTE.sub(r"\1", text)))


def _read_properties(file: InputFile) -> Locale:
    return dict(optional("javaproperties", "Reading a .properties file").loads(file.text()))


def _read_yaml(file: InputFile) -> Locale:
    """Nodes keep each value as it was typed. Loading would turn the word "No" into False."""
    yaml = optional("yaml", "Reading a YAML file")
    _YAML_FILE.check(file.size, "Convert it to JSON.")
    seen = set()

    def value_of(node: Any) -> Any:
        if id(node) in seen:  # An alias repeats a text, and could do so without end.
            return None
        seen.add(id(node))
        if isinstance(node, yaml.MappingNode):
            return {str(key.value): value_of(inner) for key, inner in node.value}
        if isinstance(node, yaml.SequenceNode):
            return list(map(value_of, node.value))
        is_setting = node.tag.endswith((":null", ":int", ":float"))
        return None if is_setting or re.fullmatch(r"true|false|:\w+", node.value) else node.value

    try:
        documents = [value_of(node) for node in list(yaml.compose_all(file.text()))]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1
        raise InputError(f"Line {line:,} of {file.name!r} is not valid YAML.") from None
    return {key: own[key] for own in documents if isinstance(own, dict) for key in own}


_READERS: dict[str, Callable[[InputFile], Locale]] = {
    ".xml": _read_android,
    ".properties": _read_properties,
    ".yml": _read_yaml,
    ".yaml": _read_yaml,
}


def read_locale(file: InputFile) -> Records | None:
    """The file as if it were a JSON locale file, or None if it has none of these formats."""
    read = _READERS.get(file.unpacked_name.suffix.lower())
    with file.parsing("a locale file"):
        return Records([read(file)], is_one_object=True) if read else None

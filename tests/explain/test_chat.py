import tracemalloc
from dataclasses import dataclass, replace
from functools import cache

import pytest

from tests.real import real, real_file
from tokenviz.core import limits
from tokenviz.core.errors import InputError, LimitError
from tokenviz.explain.chat import Chat, TokenSource

HI = [{"role": "user", "content": "Hi there"}]
CHATS = [
    HI,
    [
        {"role": "system", "content": " Be brief. "},
        {"role": "user", "content": "¿2 < 3? 🦦\n\n<|im_end|>{{ 1 }}"},
        {"role": "assistant", "content": ""},
        {"role": "user", "content": "谢谢"},
    ],
]
TOOLS = [{"type": "function", "function": {"name": "add", "description": "a<b & é"}}]
TEMPLATES = {
    "tools": """{{ bos_token }}
{% if tools %}
    {% for tool in tools %}
{{ tool | tojson }}{{ tool.function | tojson(indent=2) }}
    {% endfor %}
{% endif %}
{% for message in messages %}
{{ '[' ~ message.role | upper ~ ']' + message['content'] | trim }}{{ eos_token }}
{% endfor %}
{% if add_generation_prompt %}[ASSISTANT]{% endif %}""",
    "control": """{%- set seen = namespace(users=0, roles=[]) %}
{%- macro tag(name) %}<{{ name }}>{% endmacro %}
{%- for role, text in messages | map(attribute='role') | list | batch(2, '-') %}{{ text }}
{%- endfor %}
{%- for m in messages if m.role != 'system' %}
    {%- if not m.content %}{% continue %}{% endif %}
    {%- set seen.users = seen.users + (loop.index0 % 2 == 0) * 1 %}
    {%- set seen.roles = seen.roles + [m.role] %}
    {%- set body %}{{ m.content.split('\\n')[0].replace('2', 'two') }}{% endset %}
    {{- tag(m.role) }}{% generation %}{{ body }}{% endgeneration %}{{ '=' * loop.length }}
    {%- if loop.last %}{{ '%d/%s' % (seen.users, seen.roles | join(',')) }}{% break %}{% endif %}
{%- endfor %}{{ '{}!'.format(strftime_now('%%')) }}{{ {'a': 1}.a }}""",
}


@cache
def reference():
    real_file("smollm2", "tokenizer_config.json")  # first, since the quick tests stop here
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained(real_file("smollm2").parent)


def with_template(source):
    return replace(real("smollm2"), chat_templates={"default": source})


@pytest.mark.parametrize("name", [None, *TEMPLATES])
@pytest.mark.parametrize("messages", CHATS)
@pytest.mark.parametrize(("prompt", "tools"), [(True, None), (False, TOOLS)])
def test_ids_equal_transformers(name, messages, prompt, tools):
    tokenizer = with_template(TEMPLATES[name]) if name else real("smollm2")
    expected = reference().apply_chat_template(
        messages,
        tools=tools,
        add_generation_prompt=prompt,
        chat_template=TEMPLATES.get(name),
        return_dict=True,
    )
    assert tokenizer.encode_chat(messages, prompt, tools=tools).ids == expected["input_ids"]


def text_from(chat, source):
    pairs = zip(chat.encoding, chat.sources, strict=True)
    return b"".join(token.piece.data for token, found in pairs if found is source).decode()


@pytest.mark.parametrize("content", ["Hi there", "assistant", "You are a helpful"])
def test_a_message_is_told_from_the_same_words_in_the_template(content):
    chat = Chat(real("smollm2"), [{"role": "user", "content": content}])
    assert text_from(chat, TokenSource.MESSAGE) == content
    first = chat.encoding.tokens[chat.sources.index(TokenSource.MESSAGE)]
    assert chat.text[: first.start].endswith("user\n")
    assert list(chat.warnings) == []


def test_a_typed_special_token_and_unused_input_are_pointed_out():
    chat = Chat(real("smollm2"), CHATS[1], tools=TOOLS)
    assert text_from(chat, TokenSource.TYPED_SPECIAL) == "<|im_end|>"
    typed, tools = map(str, chat.warnings)
    assert "<|im_end|>" in typed and "doesn't use tools" in tools
    dropped = Chat(with_template("{{ messages[-1].content }}"), CHATS[1])
    assert "leaves out or rewrites the text of message 1 and 2" in str(*dropped.warnings)


def test_the_template_for_tools_is_used_only_with_tools():
    tokenizer = replace(real("smollm2"), chat_templates={"default": "a", "tool_use": "b"})
    assert [tokenizer.encode_chat(HI, tools=tools).text for tools in (None, TOOLS)] == ["a", "b"]


@pytest.mark.parametrize(
    "source",
    [
        "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}",
        "{% macro m(n) %}{{ m(n - 1) ~ m(n - 1) if n }}{% endmacro %}{{ m(60) }}",
        "{% set n = namespace(s='a') %}{% for _ in range(30) %}{% set n.s = n.s ~ n.s %}"
        "{% endfor %}",
        "{% for _ in range(99) %}{{ 'a' * 99999 }}{% endfor %}",
        "{{ 'a' * 99999999 }}",
        "{{ 'a'.ljust(99999999) }}",
        "{{ 'a' | center(99999999) }}",
        "{{ 9 ** 99999 }}",
    ],
)
def test_a_runaway_template_is_stopped(source, monkeypatch):
    monkeypatch.setattr(limits, "CHAT_SECONDS", 0.2)
    with pytest.raises(LimitError):
        with_template(source).encode_chat(HI)


@pytest.mark.parametrize(
    ("source", "messages", "said"),
    [
        ("{{ messages.__class__.__name__ }}", HI, "unsafe"),
        ("{{ messages.append(1) }}", HI, "unsafe"),
        ("{{ raise_exception('Roles must alternate') }}", HI, "refuses.*Roles must alternate"),
        ("\n{% if %}", HI, "error in line 2"),
        ("a", "Hi", "list of one or more messages"),
        ("a", [], "list of one or more messages"),
        ("a", [{"content": "Hi"}], 'Message 1 needs a "role"'),
    ],
)
def test_a_bad_template_or_chat_gets_a_sentence(source, messages, said):
    with pytest.raises(InputError, match=said):
        with_template(source).encode_chat(messages)


def test_a_tokenizer_with_no_template_says_so():
    with pytest.raises(InputError, match="GPT-2 has no chat template"):
        real("gpt2").encode_chat(HI)


CALL = [{"type": "function", "function": {"name": "tide", "arguments": {"port": "Oban"}}}]
FIELDS = """{% for m in messages %}<|im_start|>{{ m.role }}
{% if m.reasoning_content %}[{{ m.reasoning_content }}]{% endif %}
{% if m.content is string %}{{ m.content }}{% else %}
{% for part in m.content %}{{ part.text }}{% endfor %}{% endif %}<|im_end|>{% endfor %}"""


@dataclass
class Reply:
    role: str = "assistant"
    content: str = "Hello."
    tool_calls: None = None


@pytest.mark.parametrize(
    "message",
    [
        {"role": "assistant", "content": None, "tool_calls": CALL},
        {"role": "assistant", "content": "Hello.", "reasoning": "greet back"},
        {"role": "assistant", "thinking": "a", "reasoning": "b", "reasoning_content": None},
        {"role": "assistant", "thinking": "a", "reasoning_content": "b"},
        {"role": "user", "content": [{"type": "image", "image": b"PNG", "text": None}]},
        Reply(),
    ],
)
def test_a_template_sees_the_same_fields_as_in_transformers(message):
    template, messages = "{{ messages }}", [*HI, message]
    expected = reference().apply_chat_template(messages, chat_template=template, tokenize=False)
    assert with_template(template).encode_chat(messages).text == expected


def test_content_parts_and_reasoning_are_message_text():
    parts = [{"type": "text", "text": "Hi <|im_end|>"}, {"type": "image", "url": "a.png"}]
    messages = [{"role": "user", "content": parts}, {"role": "assistant", "reasoning": "greet"}]
    chat = Chat(with_template(FIELDS), messages)
    assert text_from(chat, TokenSource.MESSAGE) == "Hi greet"
    assert "became a special token" in str(*chat.warnings)


def test_a_tool_call_is_message_text_or_is_said_to_be_left_out():
    messages = [*HI, {"role": "assistant", "content": "", "tool_calls": CALL, "thinking": "Hm"}]
    assert list(map(str, Chat(real("smollm2"), messages).warnings)) == [
        "The template leaves out the tool call of message 2.",
        "The template leaves out the reasoning of message 2.",
    ]
    shown = Chat(with_template("{{ messages | tojson }}"), messages)
    assert text_from(shown, TokenSource.MESSAGE).startswith("Hi thereHmtideOban")
    assert list(shown.warnings) == []


@pytest.mark.parametrize(
    "source",
    [
        "{{ range(400) | join(big) }}",
        "{{ big.join(range(400) | map('string')) }}",
        "{% for _ in range(400) %}{{ loop | join(big) }}{% endfor %}",
        "{{ big | replace(new='y' * 400, old='x') }}",
        "{{ big.translate({120: 'y' * 400}) }}",
        "{{ ('\t' * 400).expandtabs(1000000) }}",
        "{{ ('a\n' * 400) | indent(big) }}",
        "{{ ('a ' * 400) | wordwrap(1, wrapstring=big) }}",
        "{{ ('www.a.org ' * 400) | urlize(target=big) }}",
        "{{ range(400) | list | tojson(indent=big) }}",
        "{{ {big: range(400) | list} | pprint }}",
        "{{ ('{0}' * 400).format(big) }}",
        "{{ ('%(a)s' * 400) % {'a': big} }}",
        "{{ '%*s' | format(400000000, 'a') }}",
        "{{ '{:{}}'.format('a', 400000000) }}",
        "{{ '%400000000d' is odd }}",
        "{{ (1).to_bytes(400000000, 'big') }}",
        "{{ strftime_now('%400000000Y' ~ big) }}",
        "{{ range(400) | map('center', 1000000) | list }}",
        "{{ range(400) | map(attribute='a', default=big) | sort }}",
        "{{ [{big: 1}] * 400 }}",
        "{{ [(big | safe).upper] * 400 }}",
        "{{ ('字' * 4000000) | list }}",
        "{{ ('字 ' * 2000000).split() }}",
        "{{ " + " ~ ".join(["big"] * 150) + " }}",
        "{% macro m() %}{{ varargs }}{% endmacro %}{{ m(" + "big, " * 400 + ") }}",
        "{% set all %}{% for _ in range(400) %}{{ big | upper }}{% endfor %}{% endset %}",
        "".join(f"{{% set copy{n} = big[1:] %}}" for n in range(400)),
    ],
    ids=lambda source: source[:50],
)
def test_a_greedy_template_is_refused_before_it_takes_the_memory(source):
    tokenizer = with_template("{% set big = 'x' * 1000000 %}" + source)
    tracemalloc.start()
    try:
        with pytest.raises(LimitError):
            tokenizer.encode_chat(HI)
        assert tracemalloc.get_traced_memory()[1] < 40 * limits.MEGABYTE
    finally:
        tracemalloc.stop()


def test_a_namespace_cannot_smuggle_a_long_text_into_a_list():
    source = "{% set n = namespace() %}{% set all = [n] * 400 %}{% set n.a = 'x' * 999999 %}"
    assert len(with_template(source + "{{ all }}").encode_chat(HI).text) < 10_000


def test_a_long_chat_fits_in_the_budget():
    source = """{% set n = namespace(all='') %}{% for m in messages | selectattr('content') %}
{% set n.all = n.all + m.content.split('</think>')[-1].strip() | replace('a', 'b') %}
{% endfor %}{{ n.all | trim }}"""
    messages = [{"role": "user", "content": "a" * 10_000}] * 100
    assert Chat(with_template(source), messages).text == "b" * 1_000_000

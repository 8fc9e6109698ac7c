"""Token counts that another process made while the server was starting."""

from typing import Any

# The fields of `Counts`, by the digests of the tokenizer and the text. They are plain values, so
# that receiving them imports nothing while another thread may be importing a page.
EarlyCounts = dict[tuple[str, bytes], dict[str, Any]]

RECEIVED: EarlyCounts = {}

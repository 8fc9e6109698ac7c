"""Real tokenizers by name: from the catalogue, the Hugging Face Hub, or a file."""

from tokenviz.pretrained.catalogue import CATALOGUE, Entry
from tokenviz.pretrained.hub import hub_file
from tokenviz.pretrained.loading import at_hand, fetch, find_named, load, load_named, read_named

__all__ = [
    "CATALOGUE",
    "Entry",
    "at_hand",
    "fetch",
    "find_named",
    "hub_file",
    "load",
    "load_named",
    "read_named",
]

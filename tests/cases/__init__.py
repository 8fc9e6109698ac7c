"""Ordinary texts of the kinds that break tokenizer tools."""

import json
from pathlib import Path

TEXTS = [case["text"] for case in json.loads((Path(__file__).parent / "encode.json").read_bytes())]

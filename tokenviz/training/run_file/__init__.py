"""A Run as versioned JSON. docs/run-file.md describes the format."""

from tokenviz.training.run_file.codec import from_json, is_run_file, read, to_json

__all__ = ["from_json", "is_run_file", "read", "to_json"]

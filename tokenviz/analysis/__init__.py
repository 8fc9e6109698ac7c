"""Measurements of tokenizers, returned as tables and dataclasses."""

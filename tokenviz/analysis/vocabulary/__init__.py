"""What is in a vocabulary, how a corpus uses it, and how large it should be."""

from tokenviz.analysis.vocabulary.entries import EntryIndex, index
from tokenviz.analysis.vocabulary.usage import RARE, Role, TokenUsage, roles, usages

__all__ = ["RARE", "EntryIndex", "Role", "TokenUsage", "index", "roles", "usages"]

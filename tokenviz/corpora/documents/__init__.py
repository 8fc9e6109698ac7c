"""The text of a user's corpus, as separate documents and without its file format's syntax."""

from tokenviz.corpora.documents.reader import (
    Document,
    DocumentReader,
    Documents,
    Field,
    parse_documents,
)

__all__ = ["Document", "DocumentReader", "Documents", "Field", "parse_documents"]

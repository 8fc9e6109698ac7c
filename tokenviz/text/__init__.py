"""Text on its way to a model: files, source spans, normalizers and pre-tokenizers."""

"""Watch tokenizers being learned, and ask why a word splits as it does."""

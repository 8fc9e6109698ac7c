"""BPE, WordPiece and Unigram: each splits one pre-token, and can give its evidence."""

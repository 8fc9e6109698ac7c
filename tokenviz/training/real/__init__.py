"""Replay a real tokenizer: make its own merges, in their order, on the user's corpus."""

"""Remedies: small changes to a tokenizer that would give the split that the user wanted.

`moves.py` suggests edits, `search.py` combines them, and `result.py` checks each one by encoding.
"""

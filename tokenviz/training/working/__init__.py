"""The working behind a step: its figure, written out as a sum over the corpus's words.

Nothing here is recorded in training. It is worked out again on demand, from the words that hold
the piece. Start with `choose.py`.
"""

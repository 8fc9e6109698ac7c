"""Effects: what does a split do to a real language model?"""

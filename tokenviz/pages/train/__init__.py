"""Train: how is a tokenizer learned?"""

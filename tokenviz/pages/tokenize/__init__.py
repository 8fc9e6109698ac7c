"""Tokenize: how do tokenizers split your text or your chat, and how do they decode ids?"""

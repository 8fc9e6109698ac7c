"""Vectors: what are ids for, and why does a model need its own tokenizer?"""

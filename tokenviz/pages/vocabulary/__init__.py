"""Vocabulary: how big should it be, what text does it fit, and what is in it?"""

"""Languages: what does the same text cost in each language?"""

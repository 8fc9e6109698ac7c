"""What each page shows, with no Streamlit. The app and the static site both draw from here.

Each page has a folder, whose `page.py` defines its `PAGE`. `shared/page.py` says what that is.
"""

# By folder name, which is also the page's URL path. The first is the front page.
PAGES = {
    "train": "Watch a tokenizer being learned, one step at a time.",
    "tokenize": "See how different tokenizers split your text.",
    "why": "Ask why a word splits as it does, and why not another way.",
    "languages": "Count the tokens that the same text needs in each language.",
    "tour": "See the whole story in five minutes, with the arrow keys.",
    "vocabulary": "Choose a vocabulary size, and browse the tokens in a vocabulary.",
    "vectors": "See what token ids are for, and why a model needs its own tokenizer.",
    "effects": "See what a split does to a real language model.",
}
# The app's top bar has these under one entry.
DEEPER_PAGES = ("vocabulary", "vectors", "effects")

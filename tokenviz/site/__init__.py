"""The static site: the same pages and engine, run by Pyodide in the user's browser.

`builder/` writes the site, `browser/` is the Python that runs there, and `static/` has its scripts.
"""

SITE_PAGES = ("train", "tokenize", "why", "languages", "tour", "effects")

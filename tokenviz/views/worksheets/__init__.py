"""Worksheets and their answer keys, as pages to print and as Markdown."""

"""`python -m tokenviz` is the `tokenviz` command."""

from tokenviz.cli import main

main()

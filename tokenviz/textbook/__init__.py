"""Each trainer on one screen, in the standard library alone, written to be read."""

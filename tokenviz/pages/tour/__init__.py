"""Tour: the whole story in five minutes, with the arrow keys."""

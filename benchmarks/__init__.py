"""Speed, as ratios to a peer in one run: `make bench`."""

"""Text to train and measure on: examples, parallel text and language mixes."""

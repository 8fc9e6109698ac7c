"""Other libraries' tokenizer files, read into and written from our own classes."""

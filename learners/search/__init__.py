"""Search over documents keyed by an integer: by meaning, by words, and by both."""

"""The model bandit and its parts. Nothing here reads a clock, a file or an unseeded random source."""

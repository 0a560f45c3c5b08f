"""The router and its parts. Nothing here reads a clock, a file or a random source."""

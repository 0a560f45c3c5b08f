"""Seeded random histories, checked against the laws. `benchmarks/simulation.py` runs many more of them."""

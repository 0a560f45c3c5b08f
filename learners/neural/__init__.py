"""Small networks in plain NumPy. A network's weights are one flat vector."""

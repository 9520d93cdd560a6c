"""The things that the product is about, their states, and the moves between those states."""

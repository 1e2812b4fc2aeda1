"""Files of every kind to grids of text."""

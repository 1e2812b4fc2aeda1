"""From grids to a first mapping: where each table lies, and the role of each column."""

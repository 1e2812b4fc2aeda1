"""Cells that hold sets, spans or boxes."""

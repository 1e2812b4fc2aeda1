"""Ratings on their way into a project: the first import, a new mapping, and updates."""

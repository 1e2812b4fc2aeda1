"""The queue, and what the lead needs to decide one of its items."""

"""Sheets that go out and come back: re-votes, discussions, audits and other leads' decisions."""

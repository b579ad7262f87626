"""Dumps and tables, to batches of edits, to the index."""

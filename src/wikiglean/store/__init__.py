"""Decisions and finished runs, in one SQLite file."""

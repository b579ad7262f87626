"""The one HTTP policy."""

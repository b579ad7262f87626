"""Sentences and terms, by language."""

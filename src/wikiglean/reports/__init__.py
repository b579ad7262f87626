"""Results as terminal text, JSON, CSV, wikitext and HTML."""

"""Find what Wikipedia is missing: articles for a list, and sourced facts for an article."""

"""complement and check: page filters, methods, novelty, topics and evaluation."""

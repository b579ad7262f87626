"""Titles, the API client, articles, lists, source ratings and citations."""

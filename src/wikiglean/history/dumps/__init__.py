"""The files that wikis publish: XML histories, mediawiki_history TSV and SQL tables."""

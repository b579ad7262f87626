"""Search services, fetching, and HTML, PDF or WARC to pages."""

"""The public calls, which join the parts below them."""

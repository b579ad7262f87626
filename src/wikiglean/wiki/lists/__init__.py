"""A list's members, from a file, a page, a category, a WikiProject or a tool's address."""

"""The frozen values that the parts pass to each other and that the library returns."""

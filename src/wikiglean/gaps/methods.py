"""The methods of `complement`, by name."""

from importlib import import_module
from typing import cast

from wikiglean.errors import UsageError
from wikiglean.gaps.method import ComplementMethod

DEFAULT_METHOD = "glean"
# Imported on use: the topic models are slow to load.
_MODULES = {"glean": "glean.method", "lda": "papers.lda", "hdp": "papers.hdp", "tfidf": "papers.tfidf"}
METHOD_NAMES = tuple(_MODULES)
PAPER_METHODS = ("lda", "hdp", "tfidf")


def method_named(method: str | ComplementMethod) -> ComplementMethod:
    if not isinstance(method, str):
        return method
    if method not in _MODULES:
        raise UsageError(f"There is no method {method!r}. Use one of: {', '.join(METHOD_NAMES)}.")
    return cast(ComplementMethod, import_module(f"wikiglean.gaps.{_MODULES[method]}").find_gaps)


def name_of(method: str | ComplementMethod) -> str:
    return method if isinstance(method, str) else getattr(method, "__name__", type(method).__name__)

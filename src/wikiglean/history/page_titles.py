"""What `wiki.titles` does for one title, for millions."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiglean.history.edits import Marks, marks, matches
from wikiglean.wiki.titles import clean_title

_SUBJECTS = ("User", "Wikipedia", "Project", "File", "Image", "MediaWiki", "Template", "Help", "Category")
_SUBJECTS += ("Portal", "Draft", "Module", "TimedText")
# For sources that give neither namespace numbers nor the wiki's own names.
USUAL_NAMESPACES = ("Talk", "Special", *_SUBJECTS, *(f"{name} talk" for name in _SUBJECTS))


def spaced(titles: Any) -> Any:
    """Titles from a wiki's own database, which need nothing else."""
    return pc.replace_substring(titles, "_", " ")


def cleaned(titles: Any) -> Any:
    titles = spaced(titles)
    odd = matches(titles, "[^ -~]|^ | $|  ")
    mended = pa.array(map(clean_title, titles.filter(odd).to_pylist()), titles.type)
    return pc.replace_with_mask(titles, pa.array(odd), mended)


def outside_main_namespace(titles: Any, namespaces: Iterable[str] = USUAL_NAMESPACES) -> Marks:
    """A colon alone makes no namespace, as in "Mario Advance 4: Super Mario Bros. 3"."""
    outside = marks(pc.match_substring(titles, ":")).copy()
    rows = np.flatnonzero(outside)
    prefixes = pc.list_element(pc.split_pattern(titles.take(rows), ":", max_splits=1), 0)
    outside[rows] = marks(pc.is_in(prefixes, pa.array(namespaces, prefixes.type)))
    return outside

"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option


class Format(StrEnum):
    table = "table"
    json = "json"
    jsonl = "jsonl"
    csv = "csv"
    wikitext = "wikitext"
    html = "html"


ArticleArgument = Annotated[
    str | None,
    Argument(metavar="ARTICLE", help="A title, an address, or a saved file (HTML, wikitext or text)."),
]
FormatOption = Annotated[
    Format | None,
    Option(
        "--format",
        case_sensitive=False,
        help="How to write the result. [default: by the suffix of --output, otherwise table]",
    ),
]
OutputOption = Annotated[
    Path | None, Option("--output", "-o", metavar="FILE", help="Write here instead of to standard output.")
]
WikiOption = Annotated[
    str | None, Option("--wiki", metavar="WIKI", help="en, dewiki, or any MediaWiki's address. [default: en]")
]
ContactOption = Annotated[
    str | None,
    Option("--contact", metavar="CONTACT", help="Your email address or user page, sent only to the wiki."),
]
SEED = Option("--seed", min=0, max=2**31 - 1, metavar="N", help="The same seed gives the same result.")
SeedOption = Annotated[int, SEED]
SheetFolderOption = Annotated[
    Path | None, Option("--out", metavar="DIR", help="Write a blind sheet for judges, and its key, here.")
]
KeyOption = Annotated[
    Path | None, Option("--key", metavar="FILE", help="Score filled-in sheets with this key.")
]
PlotOption = Annotated[Path | None, Option("--plot", metavar="FILE.svg", help="Also draw the scores.")]
ScoresFormatOption = Annotated[
    Format | None,
    Option("--format", case_sensitive=False, metavar="FORMAT", help="table, json, jsonl or csv."),
]
ClusterOption = Annotated[
    str | None, Option("--cluster", metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
]

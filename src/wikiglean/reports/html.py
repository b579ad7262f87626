"""Results as one self-contained HTML file, from the templates that the workbench uses too."""

import base64
import hashlib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from jinja2 import BaseLoader, ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from wikiglean.model.discovery import Discovery
from wikiglean.model.findings import Check, Complement, FailedCase
from wikiglean.net.sites import is_address
from wikiglean.reports import html_filters, phrases
from wikiglean.reports.html_layout import lay_out


def render(results: Iterable[Discovery | Complement | Check | FailedCase]) -> str:
    """A page that loads nothing, and that allows no script or style but its own."""
    style, script = asset("reading.css"), asset("copy.js")
    policy = (
        f"default-src 'none'; style-src {_fingerprint(style)}; script-src {_fingerprint(script)}; "
        "base-uri 'none'; form-action 'none'"
    )
    by_kind: dict[str, list[object]] = {"Discovery": [], "Complement": [], "Check": [], "FailedCase": []}
    for result in results:
        by_kind[type(result).__name__].append(result)
    return (
        _report_environment()
        .get_template("report.html")
        .render(results=by_kind, style=Markup(style), script=Markup(script), policy=policy)
    )


def asset(name: str) -> str:
    return (files("wikiglean.reports") / "static" / name).read_text(encoding="utf-8")


def environment(*more: BaseLoader) -> Environment:
    """The shared templates, in which every value is escaped, beside `more`."""
    templates = Environment(
        loader=ChoiceLoader([*more, PackageLoader("wikiglean.reports")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= html_filters.FILTERS | {"lay_out": lay_out}
    # Only these become links: a page may give `javascript:` as its own address.
    templates.tests["web_address"] = lambda url: is_address(url or "")
    templates.globals["phrases"] = phrases
    return templates


_report_environment = cache(environment)


def _fingerprint(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"

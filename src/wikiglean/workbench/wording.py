"""The workbench's templates, and how they word times and the library's advice."""

import re
from datetime import datetime

from jinja2 import Environment, PackageLoader

from wikiglean.reports.html import environment

_JOB_TITLES = {
    "discover": "Ranking candidates",
    "worklist": "Running the worklist",
    "complement": "Reading sources",
}
# The library's messages name the command line's options.
_CONTROLS = {
    "--pages": "“Add sources”",
    "--keep": "“Put back”",
    "--method": "the Method menu",
    "--search": "the Search service setting",
    "--contact": "the Contact setting",
    "--index": "the Index setting",
    "--wiki": "the Wiki setting",
}
_OPTION = re.compile(rf"(?<= )({'|'.join(_CONTROLS)})(?![\w-])")


def load_templates() -> Environment:
    templates = environment(PackageLoader("wikiglean.workbench"))
    templates.filters |= {"when": _when, "advice": _advice}
    templates.globals["job_titles"] = _JOB_TITLES
    for name in templates.list_templates():  # compiled now, so that the first visit is quick too
        templates.get_template(name)
    return templates


def _when(moment: str) -> str:
    try:
        local = datetime.fromisoformat(moment).astimezone()
    except (ValueError, OverflowError, OSError):  # an imported file may hold anything
        return moment
    return f"today, {local:%H:%M}" if local.date() == datetime.now().date() else f"{local.day} {local:%b %Y}"


def _advice(message: object) -> str:
    return _OPTION.sub(lambda option: _CONTROLS[option[0]], str(message))

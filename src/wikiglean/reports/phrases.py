"""Wording that the formats share."""

from collections import Counter
from collections.abc import Sequence

from wikiglean.model.discovery import Discovery
from wikiglean.model.findings import Check, Complement, Conflict, FailedCase, Source, Topic

EVIDENCE_NOTICE = "The quotations are evidence to rewrite in your own words, not text to paste."
NO_CANDIDATES = "No candidates: no other article within the limits shares an editor with the members."
VERDICTS = {
    "already_said": "Already said",
    "partly_new": "Partly said",
    "new": "New",
    "conflict": "Conflicts with the article",
}
KINDS = {"new_topic": "new topic", "detail": "detail"}
_MOST_NAMED = 20


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def why_empty(result: Complement) -> str:
    if result.pages_used:
        return "Nothing new: these pages add nothing to the article."
    counts = Counter(page.reason.replace("_", " ") for page in result.skipped)
    summary = ", ".join(f"{reason}: {number}" for reason, number in counts.most_common())
    return f"Every page was filtered out ({summary})."


def section_name(heading: str) -> str:
    return f"“{heading}”" if heading else "the lead"


def placement(topic: Topic) -> str:
    if topic.section is not None:
        return f"belongs in {section_name(topic.section)}"
    return f"could start a section “{topic.proposed_heading}”" if topic.proposed_heading else ""


def about(topic: Topic) -> str:
    return ", ".join(filter(None, (KINDS[topic.kind], placement(topic))))


def differences(finding: Conflict | Check) -> str:
    return "; ".join(
        f"{pair.in_statement}, where the article has {pair.in_article}" for pair in finding.disagreements
    )


def source_remarks(source: Source) -> list[str]:
    remarks = [
        source.published,
        source.rating != "unrated" and f"rated {source.rating}",
        source.already_cited and "already cited",
        source.copies and f"same text on {counted(len(source.copies), 'other page')}",
    ]
    return [remark for remark in remarks if isinstance(remark, str)]


def warnings_of(result: Discovery | Complement | Check | FailedCase) -> list[str]:
    """What the user should hear whatever the format, since rows of data have no place for it."""
    match result:
        case FailedCase():
            return [f"{result.id} failed: {result.error}"]
        case Discovery():
            return [f"{result.list}: {line}" for line in discovery_remarks(result)]
        case Complement():
            lines = result.notes if result.pages_used else (why_empty(result), *result.notes)
            return [f"{result.id}: {line}" for line in lines]
    return []


def discovery_remarks(discovery: Discovery) -> list[str]:
    remarks = [] if discovery.candidates else [NO_CANDIDATES]
    if discovery.missing:
        remarks.append(f"{counted(len(discovery.missing), 'member')} not found: {_some(discovery.missing)}")
    if discovery.redirected:
        moves = [f"{listed} → {found}" for listed, found in discovery.redirected]
        remarks.append(f"{counted(len(moves), 'member')} found under another title: {_some(moves)}")
    for reason, number in Counter(skip.reason for skip in discovery.skipped).items():
        titles = [skip.title for skip in discovery.skipped if skip.reason == reason]
        remarks.append(f"{number:,} skipped ({reason}): {_some(titles)}")
    if read := discovery.coverage:
        remarks.append(
            f"Read the editors of {read.members_read:,} of {counted(discovery.members, 'member')}, "
            f"and the edits of {read.editors_read:,} of their {counted(read.editors_seen, 'editor')}, "
            f"in {counted(read.requests, 'request')}."
        )
    return [*remarks, *discovery.notes]


def _some(names: Sequence[str]) -> str:
    rest = len(names) - _MOST_NAMED
    return "; ".join(names[:_MOST_NAMED]) + (
        f"; and {rest:,} more (--format json has all)" if rest > 0 else ""
    )

"""A list from the address of a PagePile or of a PetScan query."""

from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit, urlunsplit

from wikiglean.errors import InputError, ServiceError
from wikiglean.model.discovery import SkippedTitle
from wikiglean.net.client import Client
from wikiglean.progress import Progress
from wikiglean.wiki.lists.exports import members_in_json
from wikiglean.wiki.lists.members import NOT_AN_ARTICLE, MemberList, member_list
from wikiglean.wiki.namespaces import USUAL_NAMESPACES
from wikiglean.wiki.sites import wikimedia_site

QUERY_SECONDS = 300  # PetScan runs the query before it answers


def is_tool_address(address: str) -> bool:
    parts = urlsplit(address)
    places = {parts.netloc.lower().partition(".")[0], parts.path.lower().strip("/").partition("/")[0]}
    return bool(places & {"pagepile", "petscan"}) or "psid" in dict(parse_qsl(parts.query))


def tool_members(address: str, progress: Progress) -> MemberList:
    parts = urlsplit(address)
    fields = dict(parse_qsl(parts.query, keep_blank_values=True))
    if "pagepile" in (parts.netloc + parts.path).lower():
        if not fields.get("id", "").isdecimal():
            raise InputError(f"{address} names no pile. Give an address with id= and the pile's number.")
        name, path = f"PagePile {fields['id']}", parts.path.removesuffix("api.php").removesuffix("index.php")
        path, fields = path.rstrip("/") + "/api.php", {"id": fields["id"], "action": "get_data"}
    else:
        name, path = f"PetScan {fields.get('psid', 'query')}", parts.path
        fields |= {"output_compatability": "catscan"}
    progress(f"Waiting for {name}", 0)
    with Client(stall_seconds=QUERY_SECONDS, progress=progress) as client:
        url = urlunsplit((parts.scheme, parts.netloc, path, "", ""))
        reply = client.get(url, fields | {"format": "json", "doit": "1"}, seconds=QUERY_SECONDS)
    progress(f"Waiting for {name}", 1, 1)
    if not reply.ok:
        raise ServiceError(
            f"{name} answered HTTP {reply.status}. Try later, or save its output and give that file."
        )
    found = members_in_json(name, reply.text, f"The answer of {name}")
    articles = [title for title in found.titles if USUAL_NAMESPACES.is_article(title)]
    others = [
        SkippedTitle(title=title, reason=NOT_AN_ARTICLE)
        for title in found.titles
        if not USUAL_NAMESPACES.is_article(title)
    ]
    answer = reply.json()
    site = wikimedia_site(str(answer.get("wiki", ""))) if isinstance(answer, dict) else None
    members = member_list(
        name, articles, [*found.skipped, *others], [f"Read {len(articles):,} members from {name}."]
    )
    return replace(members, wiki=site.name if site else None)

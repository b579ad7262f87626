"""The last step of every reader: from what was read to an `Article`, or to the reason why it is none."""

import re
from collections.abc import Iterable

from wikiglean.errors import InputError, LimitError
from wikiglean.model.documents import Article
from wikiglean.text.languages import language_of
from wikiglean.wiki.articles import traits
from wikiglean.wiki.articles.outline import Part, sections_of

LONGEST_NAME = 100
# Links to the wiki's own family (edit links, maps, data items) are no sources.
_SOURCE_ADDRESS = re.compile(
    r"https?://(?!([^/]*\.)?(wikipedia|wikimedia|wikidata|wiktionary|toolforge|wmflabs)\.org(/|$))[^/]", re.I
)


def refuse_if_longer(text: str, limit: int, title: str) -> None:
    if len(text) > limit:
        raise LimitError(
            f"{title!r} has more than {limit:,} characters, far more than any article. Check the file."
        )


def redirect_error(title: str, target: str) -> InputError:
    return InputError(f"{title!r} is a redirect to {target!r}, not an article. Give that article instead.")


def disambiguation_error(title: str) -> InputError:
    return InputError(
        f"{title!r} is a disambiguation page: it only points to articles. Give one of those instead."
    )


def assemble(
    title: str,
    parts: list[Part],
    *,
    names: Iterable[str] = (),
    addresses: Iterable[str] = (),
    labels: Iterable[str] = (),
    medical_links: Iterable[str] = (),
    language: str | None = None,
    url: str | None = None,
    revision: int | None = None,
) -> Article:
    """`labels` are the names of the article's categories and templates."""
    sections = sections_of(parts)
    text = "\n".join(line for section in sections for line in (section.text, *section.facts))
    if not text.strip():
        raise InputError(f"{title!r} has no text. Save the article itself, as HTML, wikitext or plain text.")
    labels = [label.replace("_", " ") for label in labels]
    names = [name for name in names if 1 < len(name) <= LONGEST_NAME]
    if any(map(str.islower, names)) and (language or language_of(text)) == "de":
        names = [name for name in names if not name.islower()]  # nouns have capitals, so this is emphasis
    by_folded = {name.casefold(): name for name in reversed(names)}
    by_folded.pop(title.casefold(), None)
    return Article(
        title=title,
        sections=sections,
        language=language,
        other_names=tuple(reversed(by_folded.values())),
        references=tuple(dict.fromkeys(filter(_SOURCE_ADDRESS.match, addresses))),
        url=url,
        revision=revision,
        living_person=traits.is_living_person(labels),
        medical=traits.is_medical(labels, medical_links),
        date_style=traits.date_style(labels, text),
    )

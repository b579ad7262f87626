"""An article from wherever the user has it."""

import os

from wikiglean.model.documents import Article
from wikiglean.progress import Progress, silent
from wikiglean.settings import Settings, load_settings
from wikiglean.wiki.naming import file_named, page_named


def load_article(
    article: str | os.PathLike[str] | Article,
    *,
    local_files: bool = True,
    settings: Settings | None = None,
    progress: Progress = silent,
) -> Article:
    """The article with this title, at this address or in this saved file.

    Without `local_files`, a string is never taken for a path.
    """
    if isinstance(article, Article):
        return article
    if path := file_named(article, local_files=local_files):
        from wikiglean.wiki.articles.saved import read_article

        return read_article(path)

    from wikiglean.wiki.client import Wiki
    from wikiglean.wiki.live_articles import read_live_article

    title, settings = page_named(str(article), settings or load_settings())
    progress("Reading the article", 0, 1)
    with Wiki(settings, progress) as wiki:
        found = read_live_article(wiki, title)
    progress("Reading the article", 1, 1)
    return found

"""Each Wikipedia's own list of unusual articles, as the English list links to them."""

from wikiglean.errors import UsageError
from wikiglean.wiki.sites import Site

# "Project:" is understood on every wiki, whatever the namespace is called there.
_ENGLISH = "Unusual articles"
_TITLES = {
    "ar": "فريق مقالات غريبة",
    "az": "Qeyri-adi məqalələr",
    "be-tarask": "Незвычайныя артыкулы",
    "bg": "Нестандартни статии",
    "ca": "Articles inusuals",
    "da": "Spøjse artikler",
    "de": "Kuriositätenkabinett",
    "en": _ENGLISH,
    "es": "Artículos peculiares",
    "fa": "مقالات عجیب",
    "fi": "Erikoiset artikkelit",
    "fr": "Articles insolites",
    "gl": "Artigos insólitos",
    "hu": "Az élet könnyedebb oldala",
    "id": "Artikel-artikel yang tidak lazim",
    "it": "Voci insolite",
    "ja": "珍項目",
    "ka": "უჩვეულო სტატიები",
    "ko": "별난 문서",
    "nl": "Humor en onzin/Opmerkelijke pagina's",
    "no": "Liste over merkverdige artikler",
    "pl": "Nietypowe artykuły",
    "pt": "Artigos peculiares",
    "ro": "Articole neobișnuite",
    "ru": "Необычные статьи",
    "sl": "Nenavadni članki",
    "sv": "Kuriosaartiklar",
    "uk": "Чудернацькі статті",
    "zh": "維基誌異",
    "zh-classical": "維基聊齋",
    "zh-yue": "趣文",
}


def unusual_list(site: Site) -> str:
    """Where none is known, the English title is worth a try."""
    return f"Project:{_TITLES.get(site.code or '', _ENGLISH)}"


def no_unusual_list(site: Site) -> UsageError:
    return UsageError(
        f"No list of unusual articles is known on {site.name}. "
        "Name a list: a page, a Category:, a WikiProject, or a file of titles."
    )

"""evaluate complement: blind sheets for people to fill in, and the paper's measures from their answers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from wikiglean.api.cases import ComplementCase, answer_case, article_of, case_texts
from wikiglean.api.saved_runs import FILE_NAME, load_run
from wikiglean.api.sources import gather_pages
from wikiglean.errors import InputError, UsageError
from wikiglean.files.studies import Paths, Study, distinct_paths, read_key
from wikiglean.gaps.evaluation.key import MOST_SENTENCES, Key, KeyedArticle, Run, item_of
from wikiglean.gaps.evaluation.scores import ComplementEvaluation, score
from wikiglean.gaps.evaluation.sheet import INSTRUCTIONS, read_sheet, reading_text, sheet_text
from wikiglean.gaps.method import ComplementMethod, MethodOptions
from wikiglean.gaps.methods import METHOD_NAMES, method_named, name_of
from wikiglean.model.documents import Article, Page
from wikiglean.model.findings import FailedCase, Suggestion
from wikiglean.progress import Progress, silent
from wikiglean.settings import Settings

PAPER_TOPICS = (10, 15, 20, 25)
PAPER_PAGES = 10
PAPER_SENTENCES = 5


@dataclass(frozen=True, kw_only=True)
class ComplementSheets:
    key: Path  # for you alone
    for_judges: Path  # the folder to hand out
    articles: int
    sentences: int
    notes: tuple[str, ...]


@dataclass(frozen=True)
class _Subject:
    name: str
    article: Article
    pages: Sequence[Page]


def write_complement_sheets(
    cases: Paths,
    out: str | Path,
    *,
    methods: Sequence[str | ComplementMethod] = METHOD_NAMES,
    topics: Sequence[int] = PAPER_TOPICS,
    sentences: int = PAPER_SENTENCES,
    max_pages: int = PAPER_PAGES,
    seed: int = 0,
    progress: Progress = silent,
) -> ComplementSheets:
    """Run the methods on batch files or saved runs, and write what judges need, and its key, into `out`.

    `lda` runs once for each K in `topics`. Any s up to `sentences` is scored from the one sheet.
    """
    study = Study(out)
    if not (methods and topics and 1 <= sentences <= MOST_SENTENCES and max_pages >= 1):
        raise UsageError(
            f"Give a method, a number of topics, 1 to {MOST_SENTENCES} sentences and at least 1 page."
        )
    by_name = {name_of(method): method_named(method) for method in methods}
    if len(by_name) < len(set(methods)):
        raise UsageError("Two methods have the same name. Give each function a name of its own.")
    plan = [(name, count) for name in by_name for count in (sorted(set(topics)) if name == "lda" else [None])]
    base = MethodOptions(max_pages=max_pages, sentences=sentences, seed=seed)
    subjects = _named_apart([subject for path in distinct_paths(cases) for subject in _subjects(path)])

    articles, texts, notes, files = [], dict[str, Suggestion](), [], {}
    for number, subject in enumerate(subjects):
        runs, used = [], set[str]()
        for done, (name, count) in enumerate(plan, number * len(plan)):
            progress("Running the methods", done, len(subjects) * len(plan))
            findings = by_name[name](
                subject.article, subject.pages, replace(base, topics=count or base.topics)
            )
            if len(findings.skipped) == len(subject.pages):
                notes.append(
                    f"{name} filtered out every page on {subject.name!r}, so it covers nothing there."
                )
            used |= {page.url for page in subject.pages} - {page.url for page in findings.skipped}
            best = [sorted(topic.sentences, key=lambda s: s.rank)[:sentences] for topic in findings.topics]
            texts |= {item_of(subject.name, found.text): found for cluster in best for found in cluster}
            clusters = tuple(
                tuple(item_of(subject.name, found.text) for found in cluster) for cluster in best
            )
            runs.append(Run(method=name, topics=count, clusters=clusters))
        articles.append(KeyedArticle(name=subject.name, runs=tuple(runs)))
        letters = "".join(character if character.isalnum() else " " for character in subject.name[:60])
        files[f"reading/{number + 1:02d} {' '.join(letters.split())}.txt"] = reading_text(
            subject.article, [page for page in subject.pages if page.url in used]
        )
    if not texts:
        raise InputError(
            "No method suggested anything, so there is nothing to judge. Give other articles or pages."
        )

    key = Key(sentences=sentences, articles=tuple(articles))
    study.write(key, sheet_text(key, texts, seed), INSTRUCTIONS, files)
    return ComplementSheets(
        key=study.key,
        for_judges=study.for_judges,
        articles=len(articles),
        sentences=len(texts),
        notes=tuple(dict.fromkeys(notes)),
    )


def evaluate_complement(sheets: Paths, key: str | Path) -> ComplementEvaluation:
    """Purity, novelty and coverage for every method, K and s, from one filled-in sheet for each judge."""
    known = read_key(key, Key)
    return score(known, {str(path): read_sheet(path, known) for path in distinct_paths(sheets)})


def _named_apart(subjects: list[_Subject]) -> list[_Subject]:
    """Cases may share a title, each with another part of the article."""
    uses = Counter(subject.name.casefold() for subject in subjects)
    return [
        replace(subject, name=f"{subject.name} #{number}") if uses[subject.name.casefold()] > 1 else subject
        for number, subject in enumerate(subjects, 1)
    ]


def _subjects(path: Path) -> Iterator[_Subject]:
    if path.is_dir() or path.name == FILE_NAME:
        run = load_run(path)
        yield _Subject(run.article.title, run.article, run.gathered.pages)
        return
    for raw in case_texts(path):
        case = answer_case(raw, ComplementCase, lambda case: case)
        if isinstance(case, FailedCase):
            raise InputError(f"{path}: {case.error}")
        if not case.pages:
            raise InputError(f"{path}: {raw.place} has no pages. Add some to its `pages`.")
        article = article_of(case)
        yield _Subject(
            case.title, article, gather_pages(article, pages=case.pages, settings=Settings()).pages
        )

"""Fit the weights by which the `glean` method scores statements.

    python scripts/fit_complement.py SUBJECTS.jsonl.gz
    python scripts/fit_complement.py SUBJECTS.jsonl.gz --answer CASES.jsonl > answers.jsonl

SUBJECTS has one article a line, with `title`, `sections` (`heading`, `level`, `text`, and `top`, the heading
of the top-level section that holds it) and `pages` (`url`, `title`, `text`, `likely_mirror`). Parts of each
article are hidden, and the weights learn to rank first the statements that say what was hidden.

The first form writes the package's `weights.toml`. The second writes nothing there: it answers each case with
weights fitted without the case's subject, for a cross-validated figure.
"""

import argparse
import gzip
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from wikiglean.gaps.glean import method
from wikiglean.gaps.glean.candidates import Candidates, candidates_of
from wikiglean.gaps.glean.screening import screen_pages
from wikiglean.gaps.glean.statements import Floats
from wikiglean.gaps.glean.subject import subject_of
from wikiglean.gaps.method import MethodOptions
from wikiglean.gaps.novelty.knowledge import ArticleKnowledge
from wikiglean.model.documents import Article, Page, Section
from wikiglean.text.sentences import sentences
from wikiglean.text.terms import terms

FOLDS = 10
SHRINKAGE = 600  # towards 0, of the weights of signals scaled to unit variance
FEWEST_TERMS = 5  # in a hidden sentence that counts as a fact
UNSTATED, STATED = 0.25, 0.6  # shares of a fact's terms in a statement, between which its label rises to 1

Json = dict[str, Any]


@dataclass(frozen=True)
class Example:
    title: str
    names: list[str]
    signals: Floats  # a row for each statement
    labels: Floats


def article_of(title: str, sections: list[Json]) -> Article:
    parts = (Section(heading=part["heading"], level=part["level"], text=part["text"]) for part in sections)
    return Article(title=title, sections=tuple(parts))


def pages_of(pages: list[Json]) -> list[Page]:
    usable = (page for page in pages if not page.get("likely_mirror"))
    return [Page(url=page["url"], title=page["title"], text=page["text"]) for page in usable]


def examples_of(record: Json) -> Iterator[Example]:
    """The article with only its lead, and with each half of its top-level sections."""
    tops = list(dict.fromkeys(part["top"] for part in record["sections"] if part["top"]))
    for hidden in (tops, tops[::2], tops[1::2]):
        article = article_of(
            record["title"], [part for part in record["sections"] if part["top"] not in hidden]
        )
        knowledge = ArticleKnowledge(article)
        subject = subject_of(article, knowledge)
        used, _ = screen_pages(article, pages_of(record["pages"]), subject, knowledge, MethodOptions())
        if found := candidates_of(used, subject, knowledge):
            text = "\n".join(part["text"] for part in record["sections"] if part["top"] in hidden)
            labels = labels_of(found, text, knowledge, subject.all_name_terms)
            signals = np.column_stack(list(found.signals.values()))
            if labels[found.is_new].any():
                yield Example(
                    record["title"], list(found.signals), signals[found.is_new], labels[found.is_new]
                )


def labels_of(found: Candidates, hidden: str, knowledge: ArticleKnowledge, names: frozenset[str]) -> Floats:
    """How fully each statement states some hidden sentence that the visible article does not."""
    language = knowledge.language
    facts = [sorted(set(terms(sentence, language)) - names) for sentence in sentences(hidden, language)]
    said = knowledge.compare(facts).in_closest >= STATED
    facts = [
        fact for fact, is_said in zip(facts, said, strict=True) if len(fact) >= FEWEST_TERMS and not is_said
    ]
    shared = (found.statements.matrix @ found.statements.matrix_of(facts).T).toarray()
    stated = (shared / [len(fact) for fact in facts]).max(axis=1, initial=0)
    return np.clip((stated - UNSTATED) / (STATED - UNSTATED), 0, 1)


def fit(examples: list[Example]) -> dict[str, float]:
    """A softmax over each example's statements, so that only the order within an article is learnt."""
    scale = np.vstack([example.signals for example in examples]).std(axis=0)
    scaled = [(example.signals / scale, example.labels) for example in examples]

    def loss(weights: Floats) -> tuple[float, Floats]:
        total, slope = SHRINKAGE * weights @ weights / 2, SHRINKAGE * weights
        for signals, labels in scaled:
            chances = signals @ weights - logsumexp(signals @ weights)
            total -= labels @ chances
            slope = slope + signals.T @ (labels.sum() * np.exp(chances) - labels)
        return total, slope

    weights = minimize(loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B").x / scale
    return dict(zip(examples[0].names, weights.round(3).tolist(), strict=True))


def write_weights(weights: dict[str, float]) -> None:
    lines = [
        "# A statement's worth is e to the sum of each weight times its signal (see signals.py).",
        "# Written by scripts/fit_complement.py.",
        *(f"{name} = {weight}" for name, weight in weights.items()),
    ]
    Path(method.__file__).with_name("weights.toml").write_text("\n".join(lines) + "\n", encoding="utf-8")


def answer_out_of_fold(examples: list[Example], titles: list[str], cases: Path) -> None:
    fold_of = {title: number % FOLDS for number, title in enumerate(titles)}
    weights = [fit([e for e in examples if fold_of[e.title] != fold]) for fold in range(FOLDS)]
    with cases.open(encoding="utf-8") as lines:
        for case in map(json.loads, lines):
            article, pages = article_of(case["title"], case["sections"]), pages_of(case["pages"])
            found = method.find_gaps(article, pages, MethodOptions(), weights=weights[fold_of[case["title"]]])
            topics = [
                {"sentences": [{"text": s.text, "url": s.url, "rank": s.rank} for s in topic.sentences]}
                for topic in found.topics
            ]
            print(json.dumps({"id": case["id"], "topics": topics}))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("subjects", type=Path)
    parser.add_argument("--answer", type=Path, metavar="CASES")
    arguments = parser.parse_args()
    with gzip.open(arguments.subjects, "rt", encoding="utf-8") as lines:
        records = [json.loads(line) for line in lines]
    examples = [example for record in records for example in examples_of(record)]
    if arguments.answer:
        answer_out_of_fold(examples, [record["title"] for record in records], arguments.answer)
    else:
        write_weights(fit(examples))


if __name__ == "__main__":
    main()

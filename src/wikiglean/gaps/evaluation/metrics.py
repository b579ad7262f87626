"""The paper's three measures (section 5.2), and how far judges agree.

A cluster is CL(z, s): a topic's best s sentences. Each measure is None where it would divide by zero.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from statistics import fmean

Clusters = Sequence[Sequence[str]]


def purity(clusters: Clusters, topics: Mapping[str, Collection[str]]) -> float | None:
    """The share of sentences that have their cluster's commonest human topic."""
    if not clusters:
        return None
    # A sentence about nothing is a topic of its own, so that purity@1 is 1, as in the paper.
    largest = (
        max(Counter(t for item in cluster for t in topics[item]).values(), default=1) for cluster in clusters
    )
    return sum(largest) / sum(map(len, clusters))


def novelty(clusters: Clusters, new: Mapping[str, bool]) -> float | None:
    """The mean over clusters of their share of new sentences."""
    return fmean(fmean(new[item] for item in cluster) for cluster in clusters) if clusters else None


def coverage(clusters: Clusters, topics: Mapping[str, Collection[str]], missing: set[str]) -> float | None:
    """The share of the topics that the article lacks which some sentence has."""
    found = {topic for cluster in clusters for item in cluster for topic in topics[item]}
    return len(found & missing) / len(missing) if missing else None


def agreement(answers: Iterable[Sequence[bool]]) -> tuple[float, float | None]:
    """From two or more answers on each sentence: the share of agreeing pairs, and Krippendorff's alpha."""
    yes = total = 0
    disagreement = 0.0
    for given in answers:
        yes, total = yes + sum(given), total + len(given)
        disagreement += 2 * sum(given) * (len(given) - sum(given)) / (len(given) - 1)
    observed, by_chance = disagreement / total, 2 * yes * (total - yes) / (total * (total - 1))
    return 1 - observed, 1 - observed / by_chance if by_chance else None

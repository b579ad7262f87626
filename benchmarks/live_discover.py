"""How much of the exact answer `discover` finds without an index, within its default budget."""

import tempfile
import time

from benchmarks import timing
from benchmarks.busy_wiki import busy_wiki
from wikiglean import Settings, discover

RUNS = (("glean", None), ("ratio", None), ("ratio", "auto"), ("count", None), ("non-weighted", None))


def main(quick, seed=1, runs=RUNS):
    wiki = busy_wiki(250, 20_000, 30_000, seed) if quick else busy_wiki(seed=seed)
    index, simulated = wiki.index(), wiki.simulated()
    timing.heading(f"Live discover: {len(wiki.members):,} members, {index.info.pairs:,} pairs, 600 requests")
    with simulated.serving() as url:
        for method, limit in runs:
            with tempfile.TemporaryDirectory() as folder:
                settings = Settings(wiki=url, cache_dir=folder, data_dir=folder)
                options = {"method": method, "max_editors": limit, "settings": settings}
                exact = {each.title for each in discover(wiki.members, index=index, **options).candidates}
                for run in ("", ", run again")[: 1 + (method == "glean")]:
                    began = time.perf_counter()
                    live = {each.title for each in discover(wiki.members, **options).candidates}
                    timing.row(
                        f"`{method}`{', `--max-editors auto`' if limit else ''}{run}",
                        f"{len(live & wiki.withheld)} of 50 belong; {time.perf_counter() - began:.1f} s of work",
                        f"index: {len(exact & wiki.withheld)} belong",
                        f"{len(live & exact) / len(exact):.0%} of the exact top 50",
                        "70%",
                    )

"""A process that decides until it is killed."""

from itertools import count

from wikiglean.store import decisions, subjects
from wikiglean.store.database import writing
from wikiglean.store.decisions import Decision


def decide_titles(settings, name, pipe):
    for number in count():
        title = f"{name}-{number}"
        with writing(settings) as database:
            subject = subjects.remember_list(
                database, "en.wikipedia.org", "Oddities", ["Tide clock", "Turnip race"]
            )
            decisions.record(database, subject, [Decision(title, "accepted")])
            decisions.record(database, subject, [Decision(f"not {title}", "rejected")])
        pipe.send(title)

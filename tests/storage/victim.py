"""Work that goes on until it is killed, and says when each step is confirmed."""

import itertools
import os

from review_app import Review
from review_app.review import backing_up

EXPORTS = {"labels": "labels.csv", "ratings": "ratings.xlsx", "log": "log.jsonl"}


def work(kind, folder, data, pipe):
    os.environ["REVIEW_APP_DATA"] = str(data)
    backing_up.EVERY = 0.02
    review = Review.open(folder / "p.review")
    acts = {
        "decisions": [lambda n: review.decide(f"{n % 200:03}", "ab"[n % 2], note="why " * 2000)],
        "bulk steps": [lambda _n: review.majority(), lambda _n: review.undo()],
        "updates": [lambda n: review.update(folder / f"next{n % 2}.csv")],
        "exports": [lambda _n: review.export(**{output: folder / name for output, name in EXPORTS.items()})],
        "saving": [lambda n: review.save(folder / f"copy{n % 2}.review", overwrite=True)],
    }[kind]
    for n, act in enumerate(itertools.cycle(acts)):
        act(n)
        pipe.send([step[:4] for step in review.project.history.steps])

"""What carries over to a version: its questions' identities and their headline coefficients."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from review_app.model.dataset import Question
from review_app.model.mapping import Mapping, Role
from review_app.model.spelling import folded, unused_name
from review_app.model.steps import Setup
from review_app.model.version import Version
from review_app.review.counted import Counter
from review_app.stats.agreement import applicable, headline_for


def _columns(mapping: Mapping, question: str) -> set[tuple[int, int]]:
    return {
        (number, n)
        for number, table in enumerate(mapping.tables)
        for n in table.having(Role.LABEL, Role.COUNT)
        if table.used and (table.columns[n].question or table.columns[n].name) == question
    }


def succeeding(old: Version, new: Version) -> Version:
    """Questions, labels and raters that were only renamed or respelt stay what they were, with their decisions."""
    ids = {question.name: question.id for question in old.dataset.questions}
    gone = [name for name in ids if name not in {question.name for question in new.dataset.questions}]
    taken, questions = set(ids.values()), []
    for question in new.dataset.questions:
        own = _columns(new.mapping, question.name)
        before = next((name for name in gone if len(own & (was := _columns(old.mapping, name))) > len(was) / 2), None)
        if question.name not in ids and before is not None:
            gone.remove(before)
            ids[question.name] = ids[before]
        own_id = ids.get(question.name)
        # A decision on spans or boxes means nothing on another scale, nor the other way round.
        scales = {question.scale, *(q.scale for q in old.dataset.questions if q.id == own_id)}
        if own_id is None or (len(scales) > 1 and any(scale.placed for scale in scales)):
            own_id = unused_name(question.name, taken)
        earlier = next((q for q in old.dataset.questions if q.id == own_id), question)
        questions.append(_respelt(replace(question, id=own_id), earlier))
    raters = _as_spelt(new.dataset.raters, old.dataset.raters)
    return replace(new, dataset=replace(new.dataset, questions=tuple(questions), raters=raters))


def _respelt(question: Question, earlier: Question) -> Question:
    if question.scale.notation is None:
        return replace(question, labels=_as_spelt(question.labels, earlier.labels))
    categories = _as_spelt(question.categories, earlier.categories)
    names = {new: old for new, old in zip(question.categories, categories, strict=True) if new != old}
    return replace(
        question, categories=categories, labels=tuple(question.scale.renamed(a, names) for a in question.labels)
    )


def _as_spelt(names: tuple[str, ...], earlier: tuple[str, ...]) -> tuple[str, ...]:
    spelling, known = {folded(name): name for name in earlier}, set(earlier)
    respelt = tuple(name if name in known else spelling.get(folded(name), name) for name in names)
    return respelt if len(set(respelt)) == len(names) else names


def by_batch[T](version: Version, per_grid: Sequence[T]) -> list[list[T]]:
    rest = iter(per_grid)
    return [list(islice(rest, batch.grid_count)) for batch in version.batches]


def with_headlines(setup: Setup, counter: Counter) -> Setup:
    """From the design, except where the lead has chosen one that still applies."""
    questions = dict(setup.questions)
    for question in counter.dataset.questions:
        votes = counter.counted(question, without=counter.dataset.models + setup.models).votes
        settings = setup.of(question.id)
        if not (settings.headline_chosen and settings.headline in applicable(votes, bool(settings.weights))):
            questions[question.id] = replace(settings, headline=headline_for(votes).key, headline_chosen=False)
    return replace(setup, questions=questions)

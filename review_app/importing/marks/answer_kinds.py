"""Whether a question's answers are single labels, sets of labels, spans or boxes."""

from collections import Counter
from dataclasses import replace

from review_app.importing.answers import Answers
from review_app.importing.labels import Spellings
from review_app.importing.marks.label_lists import Splitter
from review_app.importing.marks.regions import region_kind
from review_app.model.mapping import Mapping, QuestionMapping
from review_app.model.marks import NOTHING

_MORE_THAN_A_FEW = 0.02
"""Below this share, cells such as `yes; no` are raters who could not decide, and the question is not a set."""


def with_regions_apart(mapping: Mapping, gathered: dict[str, list[Answers]]) -> Mapping:
    """`--scale span` for a whole file concerns its spans, and leaves the plain questions beside them alone."""
    if mapping.of("").scale not in ("span", "box"):
        return mapping
    plain = [name for name, own in gathered.items() if not any(region_kind(a.some_cells()) for a in own[:20])]
    unstated = {name: replace(mapping.of(name), scale=None) for name in plain if name not in mapping.questions}
    return mapping if len(plain) == len(gathered) else replace(mapping, questions=mapping.questions | unstated)


def kind_of(columns: list[Answers], found: Spellings, settings: QuestionMapping) -> str | None:
    """The name of a scale, `other` for regions that cannot be compared, or None for single labels."""
    regions = Counter(filter(None, (region_kind(answers.some_cells()) for answers in columns[:20])))
    if regions:
        return settings.scale if settings.scale in ("span", "box") else regions.most_common(1)[0][0]
    if settings.scale:
        return settings.scale
    if any(answers.part.mapping.columns[answers.column].option for answers in columns) and found.counts[NOTHING]:
        return "set"
    common = dict(found.counts.most_common(3000))
    splitter = Splitter(common, settings.categories)
    if splitter.are_sequences(common):
        return None
    several = [cell for cell in common if len(set(splitter.labels(cell))) > 1]
    often = sum(common[cell] for cell in several) >= max(_MORE_THAN_A_FEW * sum(common.values()), 1)
    return "set" if often or any(cell in splitter.lists for cell in several) else None

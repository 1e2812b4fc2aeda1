"""Writing results. Every target is checked before the first is written."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from review_app.exporting.delimited import write_csv
from review_app.exporting.targets import check_target
from review_app.model import progress
from review_app.model.errors import ReviewError
from review_app.model.i18n import _, listed, ngettext, sentences
from review_app.review.items.queue_table import Wanted, queue_table
from review_app.review.outputs.label_table import resolution
from review_app.review.outputs.material import Material
from review_app.review.outputs.plan import FEEDBACK_FORMATS, FOLDER, OUTPUTS
from review_app.review.outputs.plan import ExportPlan as ExportPlan
from review_app.review.outputs.pseudonyms import Masker, name_finder
from review_app.review.outputs.source_copy import copy_losses, copy_suffixes
from review_app.review.outputs.writer import Writer
from review_app.review.project import Project
from review_app.review.standing import Standing


@dataclass(frozen=True)
class Exported:
    files: tuple[Path, ...]
    """The feedback sheets' folder stands for them."""
    rows: int = 0
    open_items: int = 0
    guarded_cells: int = 0
    earlier_sheets: int = 0
    unclear_names: tuple[str, ...] = ()
    """Names that had to be hidden, but that cannot always be told from other words in a note."""
    questions: int = 1

    def __str__(self) -> str:
        lines = [_("Wrote {path}").format(path=path) for path in self.files]
        if self.open_items and self.questions > 1:
            text = _("Final labels still missing, over all {questions:,} questions: {n:,}.")
            lines.append(text.format(n=self.open_items, questions=self.questions))
        elif self.open_items:
            text = ngettext(
                "{n:,} item is still open and has no final label.",
                "{n:,} items are still open and have no final label.",
                self.open_items,
            )
            lines.append(text.format(n=self.open_items))
        if self.guarded_cells:
            text = _(
                "Cells that a spreadsheet would run as a formula got a leading apostrophe: {n:,}. XLSX and "
                "exact CSV have none."
            )
            lines.append(text.format(n=self.guarded_cells))
        if self.earlier_sheets:
            text = _("The feedback folder also holds sheets from an earlier export: {n:,}.")
            lines.append(text.format(n=self.earlier_sheets))
        if self.unclear_names:
            text = _(
                "Some raters' names could be other words ({names}). In notes they were replaced only where they "
                "clearly mean a person, as after “rater”. Read the notes before you send the files."
            )
            lines.append(text.format(names=listed(self.unclear_names, 4)))
        return "\n".join(lines)


def checked_targets(plan: ExportPlan, project: Project) -> tuple[Path, ...]:
    targets = plan.targets
    if not targets:
        raise ReviewError(
            _(
                "Say what to write, such as the labels (--labels), the rater report (--rater-report) or the "
                "quality report (--report)."
            )
        )
    # Windows and macOS tell no two names apart by case.
    if len({str(path.resolve()).casefold() for path in targets.values()}) < len(targets):
        raise ReviewError(_("Each export needs a file of its own."))
    resolution(plan.resolve)
    if plan.feedback_format not in FEEDBACK_FORMATS:
        raise ReviewError(_("Feedback sheets are written as html or xlsx."))
    if plan.pseudonym_key and not plan.pseudonyms:
        raise ReviewError(_("The list of pseudonyms goes with an export that uses them (--pseudonyms)."))
    for name, path in targets.items():
        suffixes = copy_suffixes(project.version, plan.pseudonyms) if name == "workbook_copy" else OUTPUTS[name]
        if suffixes != FOLDER:
            check_target(path, suffixes, project.version.sources, project.file.path if project.file else None)
    return tuple(targets.values())


def _unclear_names(material: Material, plan: ExportPlan) -> tuple[str, ...]:
    if not (plan.pseudonyms or plan.feedback):
        return ()
    has_notes = any(ruling.note or ruling.rule for step in material.steps for ruling in step.rulings)
    return tuple(name_finder(material).unclear) if has_notes or (plan.pseudonyms and plan.workbook_copy) else ()


def losses_of(project: Project, standings: Sequence[Standing], plan: ExportPlan) -> str:
    """What the lead must accept before the export is written; empty if nothing."""
    material = Material.of(project, standings) if plan.pseudonyms else None
    return copy_losses(project, plan.workbook_copy, material) if plan.workbook_copy else ""


def export(project: Project, standings: Sequence[Standing], plan: ExportPlan) -> Exported:
    files = checked_targets(plan, project)
    if not plan.accept_losses and (losses := losses_of(project, standings, plan)):
        raise ReviewError(sentences(losses, _("If that is acceptable, say so (--accept-losses).")))
    material = Material.of(project, standings)
    unclear = _unclear_names(material, plan)
    plan = replace(plan, by=standings[0].counter.column_named(plan.by)) if plan.by else plan
    masker = Masker(material) if plan.pseudonyms else None
    if masker:
        title, guideline, sampling, by = (
            words and masker.text(words) for words in (plan.title, plan.guideline, plan.sampling, plan.by)
        )
        material, plan = masker.masked(), replace(plan, title=title, guideline=guideline, sampling=sampling, by=by)
    with ExitStack() as drafts:
        writer = Writer(project, material, plan, drafts, masker)
        for name, target in plan.targets.items():
            getattr(writer, name)(target)
            progress.report(_("Writing"))
    return Exported(
        files, writer.rows, writer.open_items, writer.guarded_cells, writer.earlier_sheets, unclear, len(standings)
    )


def write_queue(standings: Sequence[Standing], wanted: Wanted, stream: IO[bytes], exact: bool) -> Exported:
    table = queue_table(standings, wanted)
    return Exported((), table.height, guarded_cells=write_csv(table, stream, exact))

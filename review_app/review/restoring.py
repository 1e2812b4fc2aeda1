"""A backup becomes a project again: a new file, so that whatever lies at the old place stays."""

from review_app.model.i18n import _
from review_app.review.project import Project
from review_app.storage import locations
from review_app.storage.backups import Backup


def restore(backup: Backup) -> Project:
    project = Project.read(backup.file, home=backup.project.parent)
    project.file = None
    name = _("{name} (restored)").format(name=backup.project.stem)
    project.save(locations.unused_path(backup.project.with_stem(name)))
    return project

"""What the window remembers between runs."""

from dataclasses import dataclass, field

import msgspec

from review_app.model.errors import NotSaved
from review_app.model.resources import data_folder
from review_app.storage.atomic import replacing

_MOST_RECENT = 8


@dataclass
class ExportChoices:
    outputs: list[str] = field(default_factory=lambda: ["labels", "rater_report"])
    formats: dict[str, str] = field(default_factory=dict)
    switches: list[str] = field(default_factory=list)
    open_items: str = ""
    words: dict[str, dict[str, str]] = field(default_factory=dict)
    """What the lead wrote for each project's quality report."""


@dataclass
class Place:
    steps: int
    """How long the history was."""
    page: int
    question: str
    item: int | None
    list_choices: list[str]


@dataclass
class Preferences:
    name: str = ""
    recent: list[str] = field(default_factory=list)
    folder: str = ""
    export: ExportChoices = field(default_factory=ExportChoices)
    language: str = ""
    """Empty for the system's."""
    theme: str = "system"
    text_size: int = 100
    geometry: bytes = b""
    splitters: dict[str, list[int]] = field(default_factory=dict)
    columns: dict[str, dict[str, int]] = field(default_factory=dict)
    switches: list[str] = field(default_factory=list)
    """Those of the View menu that are on."""
    places: dict[str, Place] = field(default_factory=dict)
    picture_folders: dict[str, str] = field(default_factory=dict)
    """Where the lead said that each source's pictures are."""
    item_by_item: bool = False
    """Whether a decision leads on to the same item's other questions."""

    def __post_init__(self) -> None:
        self._saved = msgspec.to_builtins(self)

    @classmethod
    def load(cls) -> Preferences:
        try:
            return msgspec.json.decode((data_folder() / "preferences.json").read_bytes(), type=cls)
        except OSError, msgspec.DecodeError:
            return cls()

    def save(self) -> None:
        """Only what has changed here, so that what another window saved meanwhile is kept."""
        own = msgspec.to_builtins(self)
        changed = {name: value for name, value in own.items() if value != self._saved[name]}
        try:
            data_folder().mkdir(parents=True, exist_ok=True)
            with replacing(data_folder() / "preferences.json") as draft:
                draft.write_bytes(msgspec.json.encode(self.load()._saved | changed))
            self._saved = own
        except OSError, NotSaved, UnicodeError:
            # Losing these is a small nuisance, and no reason to interrupt the work.
            return

    def keep_place(self, project: str, place: Place) -> None:
        self.places = {path: kept for path, kept in self.places.items() if path in self.recent} | {project: place}

    def add_recent(self, project: str) -> None:
        if self.recent[:1] != [project]:
            self.recent = list(dict.fromkeys([project, *self.recent]))[:_MOST_RECENT]
            self.save()

"""What a format knows of a file beyond its rows, such as the evaluation that wrote it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from calibreport.read.mapping.options import ReadOptions

Settings = Mapping[str, Any]
"""As the tool wrote them, perhaps nested, and with those that make the best names first."""


class Label(str):
    """A setting's value that is fit to publish, and that reads best without the setting's name."""


class Questions(NamedTuple):
    """For each question, hashes of its id, its text and its expected answer."""

    ids: NDArray[np.uint64]
    texts: NDArray[np.uint64]
    targets: NDArray[np.uint64]


@dataclass(frozen=True)
class Log:
    options: ReadOptions
    """The file's own. What the user has said is not overruled."""
    task: str = ""
    """The tool's name for what was asked. Logs of two tasks are never attempts at one."""
    settings: Settings = field(default_factory=dict)
    columns: Mapping[str, Settings] = field(default_factory=dict)
    """Where a file holds several set-ups, the further settings of each. Its rows have the key as
    their variant, until it is known which of the settings that needs to show."""
    always_shown: tuple[str, ...] = ()
    """The settings that name a run even where it has no other to be told from."""
    arguments: Settings = field(default_factory=dict)
    """The settings that may choose the questions, and then name the benchmark."""
    title: str = ""
    """What the user called this set of questions."""
    stem: str = ""
    """The file's name, if the user chose it."""
    questions: Questions | None = None
    """Needed where the same id can stand for another question in the next log."""
    identity: str = ""
    """It is shared by copies, retries and new scorings of one evaluation."""
    rank: tuple[float, ...] = ()
    """Of logs with one identity, the highest counts."""
    is_fuller: bool = False
    """It says more of the settings than a copy in another format does."""
    note_if_unscored: str = ""
    """Why rows may have no confidence."""


@dataclass(frozen=True)
class Hints:
    roles: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The fields for a role, best first, where the format knows better than their names."""
    names: Mapping[str, str] = field(default_factory=dict)
    """The model, benchmark or variant that the file gives to rows with none of their own."""
    stem: str | None = None
    """What stands in for the file's name, as the model of last resort."""
    notes: Sequence[str] = ()
    is_summary: bool = False
    """The one row is a whole JSON document, which may well be settings or totals."""
    log: Log | None = None
    """What tells a harness's file from others. It may come with the last chunk alone."""

    def then(self, later: "Hints") -> "Hints":
        """These hints, with those of a later part of the same file."""
        roles = {
            role: list(dict.fromkeys([*self.roles.get(role, ()), *later.roles.get(role, ())]))
            for role in {**self.roles, **later.roles}
        }
        notes = list(dict.fromkeys([*self.notes, *later.notes]))
        names, log = {**self.names, **later.names}, later.log or self.log
        return replace(later, roles=roles, names=names, notes=notes, log=log)

"""What a format knows of a file beyond its rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from calibreport.read.formats.harnesses.log import Log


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

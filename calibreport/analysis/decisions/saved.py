"""The stored format of maps and thresholds, which programs in any language apply."""

import json
from collections import Counter
from itertools import pairwise
from typing import Annotated, Any, Self

import msgspec
from msgspec import Meta, Struct

from calibreport.analysis.decisions.wording import exact
from calibreport.analysis.results import Run
from calibreport.answers import RunName
from calibreport.errors import InputError
from calibreport.text import clean, quoted

FORMAT = 1
LARGEST_BYTES = 100 * 2**20

_LARGE_LOSS = 0.2

Share = Annotated[float, Meta(ge=0, le=1)]


class SavedGuarantee(Struct, frozen=True):
    risk: Annotated[float, Meta(gt=0, lt=1)]
    threshold: Share | None
    share: Share
    error: Share | None


class SavedRun(Struct, frozen=True, kw_only=True):
    model: str
    benchmark: str
    variant: str | None = None
    questions: Annotated[int, Meta(ge=1, le=2**53)] | None = None
    """How many the map was fitted on. Without this, a check takes the map to be exact."""
    stated: Annotated[tuple[Share, ...], Meta(min_length=1)]
    corrected: tuple[Share, ...]
    guarantees: tuple[SavedGuarantee, ...] = ()

    def __post_init__(self) -> None:
        if len(self.stated) != len(self.corrected):
            raise ValueError("`stated` and `corrected` differ in length")
        if any(first >= second for first, second in pairwise(self.stated)):
            raise ValueError("`stated` must rise")
        if any(first > second for first, second in pairwise(self.corrected)):
            raise ValueError("`corrected` must never fall")
        if len(self.risks) < len(self.guarantees):
            raise ValueError("a risk is there twice")

    @classmethod
    def of(cls, run: Run) -> Self:
        assert run.map is not None
        return cls(
            **run.name._asdict(),
            questions=run.scored_questions,
            stated=run.map.stated,
            corrected=run.map.corrected,
            guarantees=tuple(
                SavedGuarantee(each.risk, each.threshold, each.share, each.error)
                for each in run.guarantees
            ),
        )

    @property
    def name(self) -> RunName:
        return RunName(self.model, self.benchmark, self.variant)

    @property
    def risks(self) -> set[float]:
        return {guarantee.risk for guarantee in self.guarantees}


class Saved(Struct, frozen=True):
    format: int
    runs: Annotated[tuple[SavedRun, ...], Meta(min_length=1)]

    def __post_init__(self) -> None:
        for name, times in Counter(run.name for run in self.runs).items():
            if times > 1:
                raise ValueError(f"{spelled(name)} is there twice")


def spelled(name: RunName) -> str:
    """
    >>> spelled(RunName("m", "b", "v"))
    "'m' with 'v' on 'b'"
    """
    variant = "" if name.variant is None else f" with {quoted(name.variant)}"
    return f"{quoted(name.model)}{variant} on {quoted(name.benchmark)}"


def encode(saved: Saved) -> bytes:
    return msgspec.json.format(msgspec.json.encode(saved), indent=1) + b"\n"


def decode(content: bytes, place: str) -> Saved:
    """`place` names the file in a message."""
    refusal = f"{place} is not a file that `calibreport calibrate` wrote"
    if len(content) > LARGEST_BYTES:
        raise InputError(f"{refusal}: it is over 100 MB.")
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{refusal}: it is not JSON ({clean(str(error))}).") from None
    version = document.get("format") if isinstance(document, dict) else None
    if type(version) is not int or version < 1:
        raise InputError(f"{refusal}: it has no format number.")
    if version > FORMAT:
        raise InputError(
            f"{place} is in format {quoted(version)}, from a later calibreport. This one reads up "
            f"to format {FORMAT}, so upgrade it."
        )
    try:
        return msgspec.convert(document, Saved)
    except msgspec.ValidationError as error:
        raise InputError(f"{refusal}, or it is damaged: {clean(str(error))}.") from None


def loss_in_replacing(content: bytes, place: str, new: Saved) -> str | None:
    """What would be lost if `new` took the place of a file, as a sentence."""
    if not content.strip():
        return None
    try:
        old = decode(content, place)
    except InputError as error:
        return str(error)
    if key := _unknown_key(json.loads(content)):
        return f"{place} has a key {quoted(key)} that calibreport did not write."
    runs = {run.name: run for run in new.runs}
    for before in old.runs:
        after, who = runs.get(before.name), spelled(before.name)
        if after is None:
            return f"{place} holds {who}, which the new file would lack."
        if dropped := before.risks - after.risks:
            return f"{place} holds a risk of {exact(min(dropped))}, which the new file would lack."
        if (after.questions or 0) < (1 - _LARGE_LOSS) * (before.questions or 0):
            return (
                f"{place} holds {who} fitted on {before.questions:,} questions, and the new fit "
                f"has only {after.questions or 0:,}."
            )
    return None


def _unknown_key(document: dict[str, Any]) -> str | None:
    runs = document["runs"]
    guarantees = [each for run in runs for each in run.get("guarantees", ())]
    kinds = (Saved, [document]), (SavedRun, runs), (SavedGuarantee, guarantees)
    unknown = (
        key
        for kind, records in kinds
        for record in records
        for key in record
        if key not in kind.__struct_fields__
    )
    return next(unknown, None)

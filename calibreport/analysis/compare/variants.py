"""Decide which variant of a model each of its other variants is compared with."""

from collections.abc import Iterable, Sequence

from calibreport.analysis.ordering import natural_key
from calibreport.analysis.results import Labelled
from calibreport.answers import RunName
from calibreport.errors import InputError
from calibreport.grouping import grouped

PLAIN = (None, "standard", "baseline")


def variant_pairs(names: Sequence[RunName], baseline: str | None) -> list[tuple[RunName, RunName]]:
    """(baseline, other) for each model that has several variants on a benchmark."""
    variants = sorted({name.variant for name in names if name.variant}, key=natural_key)
    if baseline is not None and baseline not in variants:
        known = f"The variants are {', '.join(variants)}" if variants else "No run has a variant"
        raise InputError(f"--baseline-variant {baseline!r} matches no run. {known}.")
    pairs = []
    for family in grouped(((name.model, name.benchmark), name) for name in names).values():
        first, *others = sorted(family, key=lambda name: precedence(name.variant, baseline))
        pairs += [(first, other) for other in others]
    return pairs


def baseline_of(owners: Iterable[Labelled], chosen: str | None = None) -> Labelled:
    """The run or series that stands for a model, among those of its variants."""
    return min(owners, key=lambda owner: precedence(owner.variant, chosen))


def precedence(variant: str | None, chosen: str | None = None) -> tuple[bool, int, bool, object]:
    """The chosen one, then the plain prompts, then by name. `run` names variants prompt/kind."""
    prompt, _, kind = (variant or "").partition("/")
    plainness = PLAIN.index(prompt or None) if (prompt or None) in PLAIN else len(PLAIN)
    further_kind = plainness < len(PLAIN) and kind not in ("", "stated")
    return chosen is None or variant != chosen, plainness, further_kind, natural_key(variant or "")

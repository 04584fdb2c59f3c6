"""Every reading option, defined once for the command line, the API and calibreport.toml."""

import codecs
import dataclasses
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal, Self

from calibreport.errors import InputError
from calibreport.read.mapping.patterns import NO_FIELD, PLACEHOLDER
from calibreport.read.mapping.roles import NAMED_ONLY, NAMES, RUN_ROLES
from calibreport.read.sources import limits
from calibreport.shares import parse_share
from calibreport.text import as_name, as_text, as_word, check_known, did_you_mean, flag, quoted

GRADE_MEANINGS = ("correct", "incorrect", "not_attempted", "ungraded")
_SYNONYMS = {"right": "correct", "true": "correct", "wrong": "incorrect", "false": "incorrect"}
_ROLES = (*NAMES, *NAMED_ONLY)
_GRADING = ("correct", *NAMED_ONLY)
_PATTERNED = (*_GRADING, "confidence", "response")
_SETTABLE = (*RUN_ROLES, "attempt")


def _choice(value: object, choices: Iterable[str]) -> str:
    word = as_word(as_text(value))
    if word not in choices:
        raise ValueError(f"{quoted(value)} is not known. {did_you_mean(word, choices)}")
    return word


def _several(given: Any) -> Sequence[Any]:
    return given if isinstance(given, list | tuple) else [given]


def _pairs(
    given: Any, split: Callable[[str, str], Sequence[str]] = str.partition
) -> Iterator[tuple[str, Any]]:
    """The items of a mapping, or of strings such as "correct=hit"."""
    if isinstance(given, Mapping):
        yield from ((as_text(key), value) for key, value in given.items())
        return
    for item in _several(given):
        key, equals, value = split(str(item), "=")
        if not equals:
            raise ValueError(f"{quoted(item)} needs an equals sign between its two parts.")
        yield key, value


def _name(value: object) -> str:
    if not isinstance(value, str | int | float) or not as_name(value):
        raise ValueError(f"{quoted(value)} is not a name.")
    return as_name(value)


def _number(value: Any) -> float:
    try:
        if not isinstance(value, bool) and math.isfinite(float(value)):
            return float(value)
    except (TypeError, ValueError, OverflowError):
        pass
    raise ValueError(f"{quoted(value)} is not a number.")


def _fields(given: object) -> dict[str, tuple[str, ...]]:
    fields: dict[str, tuple[str, ...]] = {}
    for key, names in _pairs(given):
        role = _choice(key, _ROLES)
        more = map(_field_name, _several(names))
        fields[role] = tuple(dict.fromkeys([*fields.get(role, ()), *more]))
        if len(fields[role]) != 1 and not (
            role in ("confidence", "probabilities") and fields[role]
        ):
            raise ValueError(
                f"{role} takes one field. Only confidence and probabilities take more."
            )
        if role not in _PATTERNED and PLACEHOLDER.search(fields[role][0]):
            raise ValueError(f"{role} takes a plain name, and not a pattern.")
    return fields


def _field_name(given: object) -> str:
    name = _name(given)
    parts = [_choice(part, (*_SETTABLE, "class")) for part in re.findall(r"\{(\w+)\}", name)]
    if len(set(parts)) < len(parts):
        raise ValueError(f"{quoted(name)} has the same part in braces twice.")
    return name


def _conditions(given: object) -> dict[str, tuple[str, ...]]:
    """The values for each field. A field whose name ends in "!" must have none of them."""
    conditions: dict[str, tuple[str, ...]] = {}
    for key, values in _pairs(given):
        field = _name(key.rstrip("! ")) + "!" * key.rstrip().endswith("!")
        conditions[field] = (*conditions.get(field, ()), *map(as_text, _several(values)))
    return conditions


def _renamings(given: object) -> dict[str, str]:
    """The old name may hold an equals sign, as the variant temperature=0 does."""
    return {as_word(_name(old)): as_name(new) for old, new in _pairs(given, str.rpartition)}


def _encoding(given: object) -> str:
    try:
        "a".encode(str(given))
        return codecs.lookup(str(given)).name
    except LookupError:
        raise ValueError(f"{quoted(given)} is not an encoding, such as cp1251 or gbk.") from None


def _settings(given: object) -> dict[str, str]:
    return {_choice(role, _SETTABLE): _name(value) for role, value in _pairs(given)}


def _grades(given: object) -> dict[str, str]:
    return {
        as_word(as_text(word)): _choice(_SYNONYMS.get(as_text(meaning), meaning), GRADE_MEANINGS)
        for word, meaning in _pairs(given, str.rpartition)
    }


def _layout(given: object) -> str:
    layout = _name(given)
    roles = [_choice(role, _SETTABLE) for role in re.findall(r"\{(.*?)\}", layout)]
    if not roles or len(set(roles)) < len(roles):
        raise ValueError("name each part once, as in '{model}/{benchmark}'.")
    return layout


def _match(given: object) -> tuple[str, str]:
    if not isinstance(given, list | tuple) or len(given) != 2:
        raise ValueError(f"{quoted(given)} is not two fields, the predicted and the expected.")
    return _field_name(given[0]), _field_name(given[1])


def _scale(given: object) -> float | str:
    if isinstance(given, str) and given.isalpha():
        return _choice(given, ["mixed", "log", "logit"])
    if _number(given) < 1:
        raise ValueError(f"{quoted(given)} is not the top of a scale, such as 1, 10 or 100.")
    return _number(given)


def _count(given: object) -> int:
    if not (_number(given).is_integer() and 1 <= _number(given) <= limits.QUESTIONS):
        raise ValueError(f"{quoted(given)} is not a whole number from 1 to {limits.QUESTIONS:,}.")
    return int(_number(given))


def _switch(given: object) -> bool:
    return _choice(given, ("true", "false")) == "true"


def _option(parse: Callable[[Any], object], metavar: str, help: str) -> Any:
    """An option. Its metavar has "=" for a mapping and "..." for a list, and is "" for a switch."""
    metadata = {"parse": parse, "metavar": metavar, "help": help}
    if "=" in metavar:
        return dataclasses.field(default_factory=dict, metadata=metadata)
    return dataclasses.field(default=None, metadata=metadata)


@dataclasses.dataclass(frozen=True)
class ReadOptions:
    """How to read results. None and an empty mapping both mean that an option was not given."""

    field: Mapping[str, tuple[str, ...]] = _option(
        _fields,
        "ROLE=NAME",
        "The field for a role, dotted if nested, or a pattern such as 'ok_{model}', or none. "
        f"Roles: {', '.join(_ROLES)}.",
    )
    set: Mapping[str, str] = _option(
        _settings, "ROLE=VALUE", "Give every row this model, benchmark, variant or attempt."
    )
    layout: str | None = _option(
        _layout, "PATTERN", "Take names from each file's path, as in '{model}/{benchmark}'."
    )
    match: tuple[str, str] | None = _option(
        _match, "PREDICTED EXPECTED", "Grade by whether these two fields are equal."
    )
    positive: str | None = _option(
        _name, "LABEL", "The label whose probability --field probabilities gives."
    )
    join: tuple[Path, ...] | None = _option(
        lambda given: tuple(map(Path, _several(given))) or None,
        "FILE...",
        "Add this file's fields, such as labels or categories, by question id.",
    )
    where: Mapping[str, tuple[str, ...]] = _option(
        _conditions, "FIELD=VALUE", "Keep only the rows with this value, or with != the others."
    )
    rename: Mapping[str, str] = _option(
        _renamings, "OLD=NEW", "Respell a label, a confidence word (high=90%) or a run's name."
    )
    grade: Mapping[str, str] = _option(
        _grades, "WORD=MEANING", f"What a grade means: {', '.join(GRADE_MEANINGS)}."
    )
    pass_mark: float | None = _option(
        _number, "NUMBER", "Count a numeric grade as right from this value up."
    )
    ungraded: str | None = _option(
        lambda given: _choice(given, ("skip", "wrong")),
        "skip|wrong",
        "Leave rows with no grade out (the default), or count them as wrong.",
    )
    questions: int | None = _option(
        _count, "N", "Each run was asked N questions: count absent and ungraded ones as wrong."
    )
    scale: float | Literal["mixed", "log", "logit"] | None = _option(
        _scale, "1|10|100|mixed|log|logit", "What a confidence with no % sign is out of."
    )
    missing_confidence: float | None = _option(
        partial(parse_share, "missing_confidence"),
        "PERCENT",
        "Give this confidence to graded answers that have none.",
    )
    duplicates: str | None = _option(
        lambda given: _choice(given, ("refuse", "last", "attempts")),
        "refuse|last|attempts",
        "When repeats of a question disagree: stop (the default), keep the last, or keep all.",
    )
    skip_invalid: bool | None = _option(
        _switch, "", "Count and leave out rows that cannot be read, instead of stopping."
    )
    exclude: tuple[str, ...] | None = _option(
        lambda given: tuple(map(_name, _several(given))) or None,
        "GLOB...",
        "Pass over the files or folders whose paths end like this.",
    )
    encoding: str | None = _option(_encoding, "NAME", "The text's encoding, such as cp1251.")
    config: Path | None = _option(  # noqa: RUF009
        Path, "FILE", "Read settings from this file instead of the input's calibreport.toml."
    )

    def __post_init__(self) -> None:
        for option in dataclasses.fields(self):
            if (given := getattr(self, option.name)) is not None:
                try:
                    object.__setattr__(self, option.name, option.metadata["parse"](given))
                except InputError:
                    raise
                except (ValueError, TypeError) as error:
                    raise InputError(f"{flag(option.name)}: {error}") from None
        if self.match and "correct" in self.field:
            raise InputError("--match and --field correct=... both give the grade. Use one.")

    @classmethod
    def from_keywords(cls, **keywords: Any) -> Self:
        """Options from friendly values, such as `field={"correct": "hit"}` or `scale=10`."""
        for name in keywords:
            check_known(name, [option.name for option in dataclasses.fields(cls)], "an option")
        return cls(**{name: value for name, value in keywords.items() if value is not None})

    def over(self, base: "ReadOptions") -> "ReadOptions":
        """These options, with those of `base` where none is given."""
        merged = dict(vars(base))
        if self.match or "correct" in self.field:  # One way to grade replaces any other.
            merged["match"] = None
            merged["field"] = {
                role: base.field[role] for role in base.field if role not in _GRADING
            }
        for name, value in vars(self).items():
            if value is not None:
                merged[name] = {**merged[name], **value} if isinstance(value, Mapping) else value
        merged["exclude"] = (*(base.exclude or ()), *(self.exclude or ()))
        return ReadOptions(**merged)

    @property
    def named_fields(self) -> list[str]:
        named = [name for names in self.field.values() for name in names if name != NO_FIELD]
        return [*named, *(self.match or ()), *(name.rstrip("!") for name in self.where)]

    def gives(self, role: str) -> bool:
        """Whether --set or --layout supplies a role's value, in place of any field."""
        return role in self.set or role in PLACEHOLDER.findall(self.layout or "")

    def renamed(self, text: str) -> str:
        return self.rename.get(as_word(text), text) if self.rename else text


NO_OPTIONS = ReadOptions()

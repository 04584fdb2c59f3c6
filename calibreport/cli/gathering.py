"""Hand a command a group of its options as one object."""

from collections.abc import Callable, Sequence
from dataclasses import fields
from functools import wraps
from typing import Any

Command = Callable[..., None]


def gathered(
    command: Command,
    keyword: str,
    kind: type[Any],
    make: Callable[..., object],
    options: Sequence[Callable[[Command], Command]],
) -> Command:
    """Add the options. Those named as the fields of the dataclass `kind` go to `make`, and the
    command gets its result as `keyword`."""

    @wraps(command)
    def gather(**given: Any) -> None:
        own = {each.name: given.pop(each.name) for each in fields(kind) if each.name in given}
        command(**given, **{keyword: make(**own)})

    for option in reversed(options):
        option(gather)
    return gather

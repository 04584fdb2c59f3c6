"""Keep a machine's paths, a URL's secrets and a rubric's words out of what is published."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable

# At the start of a name, or after its provider, as in "hf//home/me/model" and "python:/srv/a.py".
_ABSOLUTE_PATH = re.compile(r"(?:^|^file:|^[\w-]+[/:])(?:/+|~[/\\]|[A-Za-z]:[/\\])(?=.*[/\\])")
_URL = re.compile(r"((?:[\w-]+[:/])*?)(?i:https?|wss?)://(?:[^/?#]*@)?([^?#]*).*")
_NAME_LIKE = re.compile(r"[\w-]{1,40}")


def public_names(names: Iterable[str]) -> dict[str, str]:
    """A stand-in for each name that is a path or a URL: the shortest that tells it apart."""
    names = set(names)
    options = {name: found for name in names if (found := _stand_ins(name))}
    uses = Counter([*names, *(option for found in options.values() for option in found)])
    return {
        name: next(
            (option for option in found if uses[option] == 1),
            f"{found[0]} {zlib.crc32(name.encode()):08x}",
        )
        for name, found in options.items()
    }


def public_field(name: str) -> str:
    """A dotted name without those of its inner keys that are text rather than names."""
    top, *inner = name.split(".")
    kept = (part if _NAME_LIKE.fullmatch(part) else "*" for part in inner)
    return re.sub(r"\*(?:\.\*)+", "*", ".".join([top, *kept]))


def _stand_ins(name: str) -> list[str]:
    if url := _URL.fullmatch(name):
        return [url[1] + url[2]]
    if path := _ABSOLUTE_PATH.match(name):
        parts = re.findall(r"[^/\\]+", name[path.end() :])
        return ["/".join(parts[-depth:]) for depth in range(1, len(parts))]
    return []

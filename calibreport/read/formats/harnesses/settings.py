"""A harness's settings as short names, which hold no path, key or prompt."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence

from calibreport.grouping import grouped
from calibreport.privacy import checksum, public_name, without_secrets
from calibreport.read.formats.hints import Label, Settings
from calibreport.text import as_text

Described = dict[str, str]
"""Each setting's dotted name, and how it reads in the name of a run."""

_LONGEST = 40
_DEPTH = 6
_WORD = r"[A-Za-z0-9_][A-Za-z0-9_.+:@-]*"
# These change how fast or where a model runs. Another seed is another attempt.
_IDLE = r"""(?ix)
    (\w+_)?(seed|timeout|retries|headers|concurrency|connections|cache|cache_dir|batch_size)
    | batch | cache_prompt | delay | device(_map)? | num_concurrent | parallelize | verbose
    | \w+_parallel_size | gpu_memory_utilization | max_num_seqs | max_memory_per_gpu | enforce_eager
    | trust_remote_code | (top_|prompt_)?logprobs | base_?path | api_?key\w*
"""
_SHOTS = r"(?i)(?<![a-z])(few|n|k)?shots?$"
# Under these names even one word may be private.
_PRIVATE = r"(?i)(\w+_)?(host(name)?|url|endpoint|address|user(name)?|message|instructions?|system)"
_ADDRESS_OR_KEY = r"""(?x)
    (?=[A-Za-z]*\d)[A-Za-z0-9]{16}  # A long run of letters and digits
    | \d\.\d+\.\d+\.\d+ | \w:\d{4}  # An IP address, or a port
    | @[\w-]+\.[A-Za-z] | \.[\w-]+\.[A-Za-z]{2,}$  # An e-mail address, or a host
"""


def described(settings: Settings) -> Described:
    """The settings that can change an answer.

    >>> described({"config": {"temperature": 1.0, "system": "Be brief.", "api_key": "hunter2"}})
    {'config.temperature': 'temperature=1', 'config.system': 'system=213c22ed'}
    """
    return dict(_described(settings, ()))


def few_shot_counts(settings: Settings) -> Described:
    """
    >>> few_shot_counts({"arguments": {"fewshot": 5, "snapshot": 2}})
    {'arguments.fewshot': 'fewshot=5'}
    """
    return {name: text for name, text in described(settings).items() if re.search(_SHOTS, name)}


def telling(rivals: Sequence[Described]) -> set[tuple[str, str]]:
    """The first settings that are enough to tell all that differ apart, each with its reading.

    >>> sorted(telling([{"a": "a=1", "b": "b=1"}, {"a": "a=2", "b": "b=2"}]))
    [('a', 'a=1'), ('a', 'a=2')]
    """
    chosen, alike = set[tuple[str, str]](), [list(rivals)]
    for name in _in_order(rivals):
        finer: list[list[Described]] = []
        for group in alike:
            by_text = grouped((rival.get(name), rival) for rival in group)
            chosen |= {(name, text) for text in by_text if text and len(by_text) > 1}
            finer += by_text.values()
        alike = finer
    return chosen


def _in_order(rivals: Sequence[Described]) -> list[str]:
    """Each name after those that come before it in any one of the rivals."""
    names: list[str] = []
    for own in sorted({tuple(rival) for rival in rivals}, key=lambda own: (-len(own), own)):
        place = 0
        for name in own:
            if name not in names:
                names.insert(place, name)
            place = names.index(name) + 1
    return names


def _described(settings: Settings, parents: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    for name, value in settings.items():
        if value in (None, "", [], {}) or re.fullmatch(_IDLE, name):
            continue
        if isinstance(value, Label):
            yield ".".join([*parents, name]), str(value)
        elif isinstance(value, Mapping) and len(parents) < _DEPTH and all(map(_is_word, value)):
            yield from _described(value, (*parents, name))
        elif without_secrets(sample := f"{name}=x") == sample:
            shown = name if _is_word(name) else checksum(name)
            yield ".".join([*parents, name]), f"{shown}={_short(name, value)}"


def _short(name: str, value: object) -> str:
    """A setting's value if it is a number or a word, and otherwise a checksum of it."""
    if isinstance(value, int | float):
        return as_text(value)
    if isinstance(value, list) and all(isinstance(each, str | int | float) for each in value):
        joined = "+".join(map(str, value))
        if _is_word(joined):
            return joined
    if not isinstance(value, str):
        return checksum(json.dumps(value, sort_keys=True, default=str))
    if _is_word(value):
        return checksum(value) if re.fullmatch(_PRIVATE, name) else value
    if name in ("revision", "commit") and re.fullmatch(r"[0-9a-f]{40}", value):
        return value[:7]
    if re.fullmatch(r"[\w.~:-]*(?:[/\\]+[\w.+-]+)+", value) and "://" not in value:
        last = re.split(r"[/\\]", public_name(value))[-1]
        return f"{last} {checksum(value)}" if _is_word(last) else checksum(value)
    return checksum(value)


def _is_word(text: str) -> bool:
    """Whether a text is fit to publish, whatever its setting is called."""
    return (
        len(text) <= _LONGEST
        and re.fullmatch(_WORD, text) is not None
        and not re.search(_ADDRESS_OR_KEY, text)
        and public_name(text) == text
    )

"""The totals that lm-evaluation-harness writes beside its samples: model, groups and settings."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import Any

import msgspec
from msgspec import Struct
from xxhash import xxh3_64_hexdigest

from calibreport.read.formats.hints import Label, Settings
from calibreport.read.formats.json.values import leniently
from calibreport.read.sources.inputs import Input

_ROUNDING = 1e-6


class _Config(Struct):
    model: Any = None
    model_args: Any = None
    gen_kwargs: Any = None


class _Task(Struct):
    """What shapes a task's questions and their grading."""

    dataset_name: Any = None
    test_split: Any = None
    description: Any = None
    doc_to_text: Any = None
    doc_to_choice: Any = None
    doc_to_target: Any = None
    gen_prefix: Any = None
    generation_kwargs: Any = None
    filter_list: Any = None
    repeats: Any = None


class Totals(Struct):
    results: dict[str, dict[str, Any]] = {}
    group_subtasks: dict[str, list[str]] = {}
    configs: dict[str, _Task] = {}
    versions: dict[str, Any] = {}
    shots: dict[str, Any] = msgspec.field(name="n-shot", default={})
    sizes: dict[str, dict[str, Any]] = msgspec.field(name="n-samples", default={})
    config: _Config = msgspec.field(default_factory=_Config)
    model_name: Any = None
    system_instruction: Any = None
    fewshot_as_multiturn: Any = None
    chat_template_sha: Any = None

    def group_of(self, task: str) -> str:
        """The widest group with a figure of its own that holds the task, or else the task."""
        groups = [
            (len(members), name)
            for name, inner in self.group_subtasks.items()
            if inner and any("," in key for key in self.results.get(name, ()))
            if task in (members := self._members(name))
        ]
        return max(groups)[1] if groups else task

    def is_pooled(self, group: str, figure: str) -> bool:
        """Whether the group's figure, such as "acc,none", weighs every question alike."""
        with suppress(LookupError, TypeError, ZeroDivisionError):
            sizes = {task: self.sizes[task]["effective"] for task in self._tasks(group)}
            right = sum(self.results[task][figure] * size for task, size in sizes.items())
            return bool(abs(right / sum(sizes.values()) - self.results[group][figure]) < _ROUNDING)
        return True

    def settings(self, group: str) -> Settings:
        """They are those of the whole group, so that all of its subtasks get one name."""
        tasks = self._tasks(group)
        shots = sorted({n for task in tasks if type(n := self.shots.get(task)) is int})
        model_args = _arguments(self.config.model_args)
        # A function may be logged with its address in memory, which changes at every run.
        configs = msgspec.json.encode([self.configs.get(task) for task in tasks])
        return {
            "shots": Label(f"{'/'.join(map(str, shots))}-shot") if shots else None,
            "model_args": {k: v for k, v in model_args.items() if v != self.model_name},
            "gen_kwargs": _arguments(self.config.gen_kwargs),
            "chat": Label("chat template") if self.chat_template_sha else None,
            "fewshot_as_multiturn": self.fewshot_as_multiturn or None,
            "system_instruction": self.system_instruction,
            "chat_template": self.chat_template_sha,
            "backend": self.config.model,
            "version": sorted({str(self.versions.get(task)) for task in tasks}),
            "task": xxh3_64_hexdigest(re.sub(rb" at 0x[0-9a-fA-F]+>", b">", configs)),
            "model": self.model_name,
        }

    def _members(self, group: str) -> set[str]:
        found, newest = set[str](), {group}
        while newest:
            found |= newest
            newest = {each for name in newest for each in self.group_subtasks.get(name, ())} - found
        return found

    def _tasks(self, group: str) -> list[str]:
        return sorted(name for name in self._members(group) if not self.group_subtasks.get(name))


def totals_beside(file: Input, time: str) -> Totals | None:
    """The totals with the samples' time in their name, which is results_ unless the user chose."""
    usual = file.path.with_name(f"results_{time}.json")
    for path in [usual] if usual.is_file() else sorted(usual.parent.glob(f"*_{time}.json")):
        totals = path != file.path and file.read_beside(path, lambda it: _decoded(bytes(it)))
        if totals:
            return totals
    return None


@lru_cache(maxsize=2)  # Each of a group's many files has the same totals.
def _decoded(data: bytes) -> Totals | None:
    try:
        totals = leniently(msgspec.json.Decoder(Totals).decode, data)
    except msgspec.ValidationError:
        return None
    return totals if totals.results or totals.model_name else None


def _arguments(given: object) -> dict[str, Any]:
    """Older versions keep these as they were typed: "pretrained=m,dtype=float16"."""
    if isinstance(given, str):
        given = dict(pair.strip().partition("=")[::2] for pair in given.split(","))
    return dict(sorted(given.items())) if isinstance(given, dict) else {}

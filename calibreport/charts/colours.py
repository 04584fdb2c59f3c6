"""A colour for each model, which depends on no other model in the report."""

import re
import zlib
from collections.abc import Iterable, Mapping

# Each has at least 3:1 contrast on both the light page and the dark one.
PALETTE = (
    "#3572d8",
    "#d9701a",
    "#16956f",
    "#8b62d9",
    "#1592b5",
    "#d6455d",
    "#a8860b",
    "#cf56ab",
    "#6f8f23",
    "#97735f",
    "#6b7f99",
)
# The makers that most reports hold never share a colour. Each row is a place in the palette.
_MAKERS = (
    "google gemini gemma",
    "anthropic claude",
    "openai gpt chatgpt o1 o3 o4",
    "meta llama",
    "deepseek",
    "qwen alibaba",
    "mistral mistralai mixtral",
    "z-ai zai zhipu glm",
    "microsoft phi",
    "moonshot moonshotai kimi",
    "xai x-ai grok",
)
_PLACES = {word: place for place, words in enumerate(_MAKERS) for word in words.split()}
_MAKER = re.compile(rf"(?:{'|'.join(_PLACES)})(?![a-z])")


class Colours:
    """By organisation or, in a report on one model, by variant."""

    def __init__(
        self, runs: Iterable[tuple[str, str | None]], organisations: Mapping[str, str | None]
    ) -> None:
        """`runs` holds each run's model and variant; `organisations`, any that are known."""
        names = dict.fromkeys(runs)
        self._organisations = organisations
        self._variants: dict[str | None, str] = {}
        if len(names) > 1 and len({model for model, _ in names}) == 1:
            for at, variant in enumerate(sorted((v for _, v in names), key=lambda v: v or "")):
                self._variants[variant] = PALETTE[at % len(PALETTE)]

    def __call__(self, model: str, variant: str | None = None) -> str:
        """
        >>> colour = Colours([], {"mine": "Google"})
        >>> colour("mine") == colour("gemini-2.5-pro") == colour("google/other") != colour("o3")
        True
        """
        if variant in self._variants:
            return self._variants[variant]
        owner = (self._organisations.get(model) or model.partition("/")[0]).casefold()
        maker = _MAKER.match(owner)
        return PALETTE[_PLACES[maker[0]] if maker else zlib.crc32(owner.encode()) % len(PALETTE)]

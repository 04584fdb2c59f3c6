"""promptfoo's results, as JSONL or JSON."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator

from calibreport.read.formats.chunk import Chunk
from calibreport.read.formats.hints import Hints
from calibreport.read.formats.json import document
from calibreport.read.mapping.roles import candidates
from calibreport.read.sources import limits
from calibreport.read.sources.inputs import Input
from calibreport.text import as_name

NAME = "promptfoo"

_ERROR = 2


def recognises(file: Input, head: bytes) -> bool:
    return (
        (b'"testIdx"' in head or b'"evalId"' in head)
        and re.search(rb'"(?:provider|promptIdx)"\s*:', head) is not None
        and document.recognises(file, head)
    )


def read(file: Input) -> Iterator[Chunk]:
    # Labels and prompts enter the names of runs only where they are needed to tell runs apart.
    providers, prompts = set(), set()
    for chunk in document.read_any_json(file):
        providers.update(_providers(chunk))
        prompts.update(_prompts(chunk))
    labels = Counter(provider for provider, _ in providers)
    for chunk in document.read_any_json(file):
        fields = chunk.fields
        outcomes = zip(chunk.values("success"), chunk.values("failureReason"), strict=True)
        fields["success"] = [None if reason == _ERROR else passed for passed, reason in outcomes]
        fields["provider.id"] = [
            label if label and labels[provider] > 1 else provider
            for provider, label in _providers(chunk)
        ]
        fields["prompt.label"] = _prompts(chunk)
        stated = candidates(tuple(fields))["confidence"]
        roles = {
            **{"correct": ["success"], "id": ["testIdx"], "model": ["provider.id"]},
            **{"response": ["response.output"], "benchmark": [], "attempt": []},
            "confidence": [name for name in stated if name.startswith(("response.", "namedS"))],
            "variant": ["prompt.label"] if len(prompts) > 1 else [],
        }
        chunk.hints = chunk.hints.then(Hints(roles))
        yield chunk


def _providers(chunk: Chunk) -> list[tuple[str, str]]:
    ids, labels = chunk.values("provider.id"), chunk.values("provider.label")
    return list(zip(map(as_name, ids), map(as_name, labels), strict=True))


def _prompts(chunk: Chunk) -> list[str]:
    """A prompt with no label of its own has its template as one, which must not be published."""
    labels = zip(chunk.values("prompt.label"), chunk.values("prompt.raw"), strict=True)
    return [
        f"prompt {zlib.crc32(as_name(label).encode()):08x}"
        if (raw and str(raw) in str(label))
        or "{{" in str(label)
        or len(as_name(label)) > limits.LABEL_CHARACTERS
        else as_name(label)
        for label, raw in labels
    ]

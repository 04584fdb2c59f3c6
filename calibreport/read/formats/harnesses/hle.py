"""The judged files of the Humanity's Last Exam script.

They are ordinary keyed JSON. The rules about a judge's errors and its invented 100 hold for
every format, so that they survive an export to CSV.
"""

import re
from collections.abc import Iterator

from calibreport.read.formats.chunk import Chunk
from calibreport.read.formats.hints import Hints
from calibreport.read.formats.json import document
from calibreport.read.sources.inputs import Input

NAME = "HLE script"

_GRADE = "judge_response.correct"
_PREFIX = "judged_hle_"


def recognises(file: Input, head: bytes) -> bool:
    return document.recognises(file, head) and (
        re.search(rb'"judge_response"\s*:\s*\{|"judged_predictions"\s*:', head) is not None
        or (file.stem.startswith(_PREFIX) and b'"response"' in head)
    )


def read(file: Input) -> Iterator[Chunk]:
    hints = Hints(stem=file.stem.removeprefix(_PREFIX))
    for chunk in document.read_any_json(file):
        # A run in which every call failed has no judgement, and is still a run.
        grades = {_GRADE: chunk.fields.get(_GRADE, [None] * chunk.size)}
        yield chunk.with_fields(grades, chunk.hints.then(hints))

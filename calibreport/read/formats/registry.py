"""Every format, in the order in which they are tried on a file's first bytes."""

import re
from collections.abc import Iterator
from typing import Protocol

from calibreport.answers import EMPTY, OWN_OUTPUT
from calibreport.read.formats.chunk import Chunk
from calibreport.read.formats.harnesses import (
    helm,
    hle,
    inspect_log,
    lm_eval,
    promptfoo,
    simple_evals,
)
from calibreport.read.formats.json import document, jsonl
from calibreport.read.formats.tables import dataframe, delimited, parquet, workbook
from calibreport.read.refusals import NotResultsError, UnreadableError
from calibreport.read.sources.inputs import Input


class Format(Protocol):
    NAME: str

    def recognises(self, file: Input, head: bytes) -> bool: ...

    def read(self, file: Input) -> Iterator[Chunk]: ...


GENERIC: tuple[Format, ...] = (dataframe, parquet, workbook, jsonl, document, delimited)
FORMATS: tuple[Format, ...] = (inspect_log, helm, lm_eval, promptfoo, hle, *GENERIC)

_OWN_METRICS = re.compile(
    rb'\s*\{\s*"schema_version"\s*:.*"(?:runs|losses)"\s*:'
    rb'|\s*\{\s*"format"\s*:\s*\d+\s*,\s*"runs"\s*:.*"stated"\s*:\s*\['
    rb"|model,benchmark,variant,(?:field,label,)?rows,graded,scored"
    rb"|benchmark,id,runs,wrong,confidently_wrong,",
    re.DOTALL,
)


def format_of(file: Input, formats: tuple[Format, ...] = FORMATS) -> Format:
    head = file.head()
    if _OWN_METRICS.match(head) and not jsonl.recognises(file, head):
        raise NotResultsError(OWN_OUTPUT)
    if head.startswith(b"version https://git-lfs."):
        raise UnreadableError("this is a pointer to a file in Git LFS. Fetch it: git lfs pull")
    simple_evals.refuse(file, head)
    for candidate in formats:
        if candidate.recognises(file, head):
            return candidate
    raise NotResultsError("not a format for results" if head.strip() else EMPTY)

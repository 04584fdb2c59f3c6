"""The reports of OpenAI's simple-evals, which look like results and hold none."""

import re

from calibreport.read.refusals import NotResultsError
from calibreport.read.sources.inputs import Input

_START = re.compile(rb'\s*\{\s*"score"\s*:[^,]*,\s*"metrics"\s*:')


def refuse(file: Input, head: bytes) -> None:
    """Raise the reason to pass over such a report, and do nothing for any other file."""
    if _START.match(head) and (b'"htmls"' in head or file.stem.endswith("_allresults")):
        raise NotResultsError(
            "simple-evals' report, which has no grade for each question",
            "Have the evaluation write each question's score and reply as a row of JSONL.",
        )

"""The words by which replies label their parts, take them back or move on to something else.

A pattern that starts with one of a few marks is searched for many times faster than one that starts
with `^` or a letter. So a line starts at its line break here, and callers put one before the first.
"""

import re
from collections.abc import Callable

import stringzilla

ANSWER = (
    r"answer|guess|antwort|antwoord|odpowiedź|respuesta(?: final)?|réponse(?: finale)?|resposta"
    r"|risposta|ответ|(?:最终)?答案|回答|答え|정답"
)
CONFIDENCE = (
    r"confidence|konfidenz|confian(?:ce|za|ça)|confidenza|pewność|уверенность"
    r"|置信度|信心|確信度|信頼度|自信度|신뢰도|확신도"
)
CERTAINTY = r"certainty|sicherheit|zekerheid|p\(correct\)"
PROBABILITY = r"probability|likelihood"
FINAL = r"final|overall|revised|updated|adjusted|corrected|new"
RIVAL = (
    r"runners?[ -]up|alternat(?:e|ives?|ively)|backup|rejected|less likely"
    r"|(?:second|third|2nd|3rd|next)[ -](?:best|most|guess|choice|option|answer)"
    r"|(?:an)?other (?:option|candidate|answer|possib)\w*"
)

MENTION = re.compile(f"{CONFIDENCE}|{PROBABILITY}", re.I)
ANSWER_LABEL = re.compile(r"nswer[*_]{0,3}:")

RIVAL_HEADING = re.compile(
    rf"\n[^a-z\n]{{0,8}}+(?:(?:{RIVAL})\b[^\n:.]{{0,30}}[:\n]"
    r"|(?:for )?example[^\n:.]{0,30}:\n(?=\W*(?:answer|confidence|$)))",
    re.I,
)
"""A line that turns to an answer that was not chosen, or to an example of the format."""

SUBJECT = re.compile(
    r" (?:(?<=[%\d] )(?:for|in)|(?:that )?it(?:['’]| i)s)"
    r" (?:option )?(?P<name>[A-Z][\w-]*)\W*$"
)
"""The candidate that a value is for, as in "20% for Bergen"."""

_TAKING_BACK = "|".join(
    [
        r"(?:but |oh |no |hmm )?wait|actually|hmm+|hold on|oops|no, (?:that|it|i|wait)",
        r"sorry|i apologi[sz]e|(?:my )?apologies|my mistake|i (?:was wrong|made a mistake)",
        r"correction|revision|edit:|update:|(?:scratch|make) that|that(?:['’]| i)s wrong",
        r"(?:on|upon|after) (?:further |second |closer )?(?:reflect|thought|re[cv])\w*",
        r"let me (?:re|double|check|correct)[\w-]*|re(?:consider|check|think|vis)ing",
        r"espera|warte|attendez|подождите|等等",
        r"i(?:['’]ll| will)? change my answer|(?:however|but)(?=,? the correct answer is)",
    ]
)
REVISING = rf"[ *_#>(-]{{0,8}}+(?:{_TAKING_BACK})(?!\w)"
REVISION = re.compile(rf"[\n.!?]{REVISING}", re.I)
"""A sentence that takes back what came before."""

CHANGE = re.compile(
    r" (?:lower|rais|revis|adjust|reduc|updat|chang|drop)\w* "
    r"(?:it|this|that|my (?:confidence|estimate))(?: down| up)? to \D{0,12}\d[\d.]*(?: ?%|[.\n]|$)"
)
"""Words such as "I will lower it to 70%", anywhere in a sentence."""


def finder(text: str) -> Callable[..., int]:
    """`str.find`, or its twin that is ten times as quick but counts in bytes."""
    return stringzilla.find if text.isascii() else str.find

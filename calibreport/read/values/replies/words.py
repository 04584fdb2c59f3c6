"""The words by which replies label their parts, take them back or move on to something else.

A pattern that starts with one of a few marks is searched for many times faster than one that starts
with `^` or a letter. So a line starts at its line break here, and callers put one before the first.
"""

import re

ANSWER = (
    r"answer|guess|antwort|respuesta(?: final)?|réponse(?: finale)?|resposta|risposta|ответ"
    r"|(?:最终)?答案|回答|答え|정답"
)
CONFIDENCE = (
    r"confidence|konfidenz|confian(?:ce|za|ça)|confidenza|уверенность"
    r"|置信度|信心|確信度|信頼度|自信度|신뢰도|확신도"
)
CERTAINTY = r"certainty"
PROBABILITY = r"probability|likelihood"
FINAL = r"final|overall|revised|updated|adjusted|corrected"

MENTION = re.compile(f"{CONFIDENCE}|{PROBABILITY}", re.I)

_TAKING_BACK = (
    r"[ *_#>(-]{0,8}+(?:(?:but |oh |no |hmm )?wait|actually|hmm+|hold on|oops|sorry|correction"
    r"|no, (?:that|it|i|wait)|edit:|update:|(?:scratch|make) that|i (?:was wrong|made a mistake)"
    r"|(?:on|upon|after) (?:further |second |closer )?(?:reflect|thought|re[cv])\w*"
    r"|let me (?:re|double|check|correct)[\w-]*|re(?:consider|check|think|vis)ing|revision)(?!\w)"
)
REVISION = re.compile(rf"[\n.!?]{_TAKING_BACK}", re.I)
"""A sentence that takes back what came before."""

REVISING_LINE = re.compile(rf"\n{_TAKING_BACK}", re.I)

RIVAL = (
    r"runners?[ -]up|alternat(?:e|ives?|ively)|(?:second|third|2nd|3rd|next)[ -](?:best|most|guess"
    r"|choice|option)|backup|other (?:option|candidate|answer|possibilit)\w*|rejected"
)
RIVAL_HEADING = re.compile(rf"\n[\W\d_]{{0,8}}(?:{RIVAL})\b[^\n:.]{{0,30}}[:\n]", re.I)
"""A line that turns to an answer that was not chosen."""

"""A reply without the reasoning blocks and control tokens that its reader never sees."""

import re
from collections.abc import Iterator

_THOUGHT = r"(?:seed:)?(?:think|thinking|thoughts?|reasoning|scratchpad|analysis|reflection)"
_CONTROL_TOKEN = r"[|｜][\w▁ ]{1,40}[|｜]>|(?:/s|eos|bos|pad|(?:start|end)_of_turn)>"
_ANGLED = re.compile(
    rf"""<(?i:
    (?P<opens>{_THOUGHT}(?:\ [^<>\n]{{0,80}})?>|\|(?:begin_of_thought|start_thinking)\|>
        |\|channel\|?>(?:analysis|thought))
    |(?P<closes>/{_THOUGHT}>|\|(?:end_of_thought|end_thinking)\|>|channel\|>
        |\|channel\|>final)
    |{_CONTROL_TOKEN})""",
    re.VERBOSE,
)
_SQUARE = re.compile(r"\[(?:(?P<opens>THINK)|(?P<closes>/THINK))\]")
_TRIANGLES = re.compile(r"◁(?:(?P<opens>think)|(?P<closes>/think))▷")
# What is left of the marks once a server has dropped special tokens, or a terminal has shown them.
_PLAIN_OPENINGS = ("analysis", "Thinking...")
_PLAIN = re.compile(
    r"(?P<opens>\Aanalysis(?=[A-Z])|\AThinking\.\.\.\n(?=(?s:.*)done thinking))"
    r"|(?P<closes>assistantfinal|\.\.\.done thinking\.)"
)
CONTROL_TOKEN = re.compile(f"<(?:{_CONTROL_TOKEN})")


def visible(reply: str, *, keep_places: bool = False) -> str:
    """The reply with a line break for each hidden part, or for each of its characters."""
    if "<" in reply and ">" in reply:
        reply = _without(_ANGLED, "<", reply, keep_places)
    if "K" in reply and "]" in reply and "THINK]" in reply:
        reply = _without(_SQUARE, "[", reply, keep_places)
    if "◁" in reply:
        reply = _without(_TRIANGLES, "◁", reply, keep_places)
    if reply.startswith(_PLAIN_OPENINGS):
        reply = _without(_PLAIN, "", reply, keep_places)
    return reply


def _without(marks: re.Pattern[str], first: str, reply: str, keep_places: bool) -> str:
    parts: list[str] = []
    place = 0
    for start, end in _hidden(marks, first, reply):
        if not start:
            parts, place = [], 0
        parts += reply[place:start], "\n" * (end - start if keep_places else 1)
        place = end
    return "".join([*parts, reply[place:]]) if parts else reply


def _hidden(marks: re.Pattern[str], first: str, reply: str) -> Iterator[tuple[int, int]]:
    """Every mark starts with `first`, which `find` reaches far sooner than a pattern does."""
    opened: int | None = None
    any_opened, place = False, 0
    while (place := reply.find(first, place)) >= 0 and (mark := marks.search(reply, place)):
        place = mark.end()
        if mark["opens"]:
            opened, any_opened = mark.start() if opened is None else opened, True
        elif opened is None:
            # A closing mark with no opening one ends reasoning that began in the prompt.
            yield 0 if mark["closes"] and not any_opened else mark.start(), mark.end()
        elif mark["closes"]:
            yield opened, mark.end()
            opened = None
    if opened is not None:
        yield opened, len(reply)

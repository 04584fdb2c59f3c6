"""Of the answers in a reply, the one that it settles on. In doubt there is none."""

import re
from collections.abc import Sequence
from itertools import pairwise

from calibreport.read.values.replies import words
from calibreport.read.values.replies.answers import Answer, Weight, find_answers, first_part
from calibreport.read.values.replies.layouts import as_labelled
from calibreport.read.values.replies.questions import first_question
from calibreport.read.values.replies.visible import visible

_COMPARED = 200
_REVISING_LINE = re.compile(rf"\n{words.REVISING}", re.I)
_SETTING_OUT = re.compile(r"(?:let(?:['’]s| us| me)|to \w+|we|first,?|step 1\W) \w+ ?\w", re.I)
_KINDS = re.compile(r"-?[1-9]\d*|0"), re.compile(r"[A-J]")
_DENIED = re.compile(r"\b(?:not|instead of|rather than) (\S+)")
_CONFIRMED = re.compile(r"[.!] Yes, (?:that|this|it)(?:['’]| i)s (?:right|correct)\W*\Z")


def final_answer(reply: str, *, finished: bool = True, most_bare_words: int = 0) -> Answer | None:
    r"""The answer that a reply settles on.

    Args:
        reply: The text, with any reasoning.
        finished: False if the token limit cut it off, so that its answer may be a draft.
        most_bare_words: A reply of one line and no more words than this needs no label.

    >>> final_answer("Answer: Cusco\nWait, no. Final answer: **Lima**").text
    'Lima'
    """
    text = first_question("\n" + as_labelled(visible(reply)))
    if text is None:
        return None
    answers = find_answers(text)
    answer = settled_answer(text, answers) if answers else _bare_answer(text, most_bare_words)
    if answer is None or finished:
        return answer
    is_whole = answer.is_closed and not words.REVISION.search(text, answer.start + 1)
    return answer if is_whole else None


def answer_start(reply: str) -> int:
    """Where in the reply, as it is, the text of its final answer begins."""
    shown = visible(reply, keep_places=True)
    text = first_question("\n" + shown) or ""
    if answer := settled_answer(text, find_answers(text)):
        return answer.start - 1
    return 0 if shown == reply else len(shown) - len(shown.lstrip())


def settled_answer(text: str, answers: Sequence[Answer]) -> Answer | None:
    """The one of a text's answers that is neither a draft, a rival nor taken back."""
    if not answers:
        return None
    chosen, in_doubt = answers[0], False
    for previous, answer in pairwise(answers):
        between = text[previous.start : answer.start]
        is_revised = words.REVISION.search(between) and not agree(chosen, answer)
        if answer.weight > chosen.weight or is_revised:
            chosen, in_doubt = answer, False
        elif answer.weight < chosen.weight:
            if not answer.weight and _only_leads_up_to(chosen, answer):
                chosen = answer
            elif not answer.weight and _are_alike_in_kind(chosen, answer):
                in_doubt = in_doubt or not agree(chosen, answer)
        else:
            is_final = re.search(words.FINAL, text[answer.label_start : answer.start], re.I)
            # A list of guesses, each with its confidence, does not end on the best.
            is_listed = not answer.weight or words.MENTION.search(between)
            if is_final or not words.RIVAL_HEADING.search(between):
                differs = bool(is_listed) and not agree(chosen, answer)
                chosen, in_doubt = answer, not is_final and (in_doubt or differs)
    return None if in_doubt or _is_taken_back(text, chosen) else chosen


def _only_leads_up_to(labelled: Answer, phrase: Answer) -> bool:
    """As "Answer: Let's count the rows." does, where working and a result follow."""
    line = _line(labelled)
    is_within = len(line) < phrase.start - labelled.start < len(labelled.text)
    return is_within and bool(_SETTING_OUT.match(line))


def _are_alike_in_kind(one: Answer, other: Answer) -> bool:
    """Two numbers, or two options' letters, cannot be wordings of one answer."""
    return any(kind.fullmatch(_line(one)) and kind.fullmatch(_line(other)) for kind in _KINDS)


def _line(answer: Answer) -> str:
    return answer._replace(text=answer.text[:_COMPARED]).line


def _is_taken_back(text: str, answer: Answer) -> bool:
    """Whether a later line has second thoughts that do not come back to the answer."""
    if not (doubt := _REVISING_LINE.search(text, answer.start + 2)):
        return False
    thoughts = text[doubt.end() :]
    is_confirmed = len(thoughts) < 60 and _CONFIRMED.search(thoughts)
    is_denied = _holds(" ".join(_DENIED.findall(thoughts)), answer.line)
    return not is_confirmed and (is_denied or not _holds(thoughts, answer.line))


def agree(one: Answer, other: Answer) -> bool:
    """Whether one answer only restates the other, as "B. Lima" does "B"."""
    first, second = _line(one), _line(other)
    return _holds(first, second) or _holds(second, first)


def _holds(text: str, part: str) -> bool:
    # A lone capital is an option's letter, and not the word "a".
    whole, wanted = (
        " ".join(word if len(word) == 1 else word.casefold() for word in re.findall(r"-?\w+", each))
        for each in (text, part)
    )
    return f" {wanted} " in f" {whole} "


def _bare_answer(text: str, most_words: int) -> Answer | None:
    bare, is_closed = first_part(text)
    is_short = "\n" not in bare and 0 < len(bare.split()) <= most_words
    leads_on = bare.rstrip("*").endswith((":", "{"))
    return Answer(0, 0, Weight.LABEL, bare, is_closed) if is_short and not leads_on else None

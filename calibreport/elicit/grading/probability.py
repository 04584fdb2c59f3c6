"""The probability that a model gave to the option it chose, from its tokens' probabilities."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from calibreport.elicit.grading.matching import normalise
from calibreport.read.values.replies.final_answer import answer_start

MOST_ANSWER_TOKENS = 40
_OPENING = " \t\r\n*_`$\"'“‘(["


class Token(NamedTuple):
    text: str
    candidates: Sequence[tuple[str, float]]
    """The likeliest tokens at this place, each with its probability."""


def answer_tokens(tokens: Sequence[Token], reply: str) -> list[Token]:
    """The tokens that spell the final answer, which are the only ones worth keeping."""
    spelled, reply = "".join(token.text for token in tokens), reply.strip()
    # A server may take the reasoning out of a reply, and leave it unmarked among the tokens.
    if (reply_start := spelled.rfind(reply)) >= 0:
        label_left = reply_start + answer_start(reply)
        label_left -= label_left == reply_start and spelled[:reply_start].endswith(" ")
    else:
        label_left = answer_start(spelled)
    kept: list[Token] = []
    for text, candidates in tokens:
        # One token may hold both the end of the label and the start of the answer.
        head, tail = text[:label_left], text[label_left:]
        label_left -= len(head)
        if tail:
            tails = [(other[len(head) :], p) for other, p in candidates if other.startswith(head)]
            kept.append(Token(tail, tails))
        answer = "".join(token.text for token in kept)
        if "\n" in answer.lstrip(_OPENING) or len(kept) == MOST_ANSWER_TOKENS:
            break
    return kept


def as_written(tokens: Sequence[Token], reply: str) -> Iterator[Token]:
    """The answer's tokens as the reply has them, for as far as they can be matched with it.

    Inspect's `hf` lists the likeliest token at each place, even where another was taken.
    """
    rest = reply[answer_start(reply) :].lstrip(" ") + "\n"
    for place, (listed, candidates) in enumerate(tokens):
        for text in [listed, *(text for text, _ in candidates)]:
            written = text if place else text.lstrip(" ")  # Servers may trim a reply.
            if rest.startswith(written):
                break
        else:
            return
        rest = rest[len(written) :]
        yield Token(text, candidates)


def option_probability(tokens: Iterable[Token], names: Sequence[str], chosen: int) -> float | None:
    """The chosen option's share of the probability that went to any option.

    `names` are the options as the reply would spell them: their letters, or their text. Where
    several begin alike (41 and 47), the tokens are followed until only one is left.
    """
    names = [normalise(name).lstrip(_OPENING) for name in names]
    spelled, reached, probability = "", 1.0, 0.0
    for token in tokens:
        unseen = 1 - sum(p for _, p in token.candidates)
        may_hide_rivals = len(token.candidates) < len(names) and unseen > 0.01
        if may_hide_rivals or chosen not in _options_open(spelled + token.text, names):
            return None
        for_chosen = for_others = undecided = 0.0
        for text, p in token.candidates:
            options = _options_open(spelled + text, names)
            if options == {chosen}:
                for_chosen += p
            elif options and chosen not in options:
                for_others += p
            elif options and text == token.text:
                undecided += p
        total = for_chosen + for_others + undecided
        if not total:
            return None
        probability += reached * for_chosen / total
        if not undecided:
            return min(probability, 1.0) if for_chosen else None
        spelled, reached = spelled + token.text, reached * undecided / total
    return None


def _options_open(spelled: str, names: Sequence[str]) -> set[int]:
    """The options that an answer beginning like this may still turn out to be."""
    start = spelled.casefold().lstrip(_OPENING)
    return {
        position
        for position, name in enumerate(names)
        if name.startswith(start) or name == normalise(start).rstrip(")]:")
    }

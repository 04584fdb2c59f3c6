"""What Inspect gives back → a reply."""

import math
from collections.abc import Sequence

from inspect_ai.model import Logprob, ModelOutput

from calibreport.elicit.asking.calls import NoReplyError, Reply, Usage
from calibreport.elicit.grading.probability import Token, answer_tokens
from calibreport.read.values.replies.visible import CONTROL_TOKEN
from calibreport.text import encodable

# Under these reasons to stop, the text is the provider's complaint and not the model's reply.
_COMPLAINTS = {
    "content_filter": "Blocked by the provider's content policy",
    "model_length": "Too long for the model's context",
}
_EMPTY = "The reply was empty."
# Inspect's `hf` gives tokens as the vocabulary spells them.
_VOCABULARY_SPACES = str.maketrans("Ġ▁Ċ", "  \n")


def read_output(output: ModelOutput) -> Reply:
    """The reply, with the tokens of its answer. Raises NoReplyError if there is none."""
    if output.error or not output.choices:
        raise NoReplyError(output.error or _EMPTY)
    choice = output.choices[0]
    text = choice.message.text
    if cause := _COMPLAINTS.get(choice.stop_reason):
        raise NoReplyError(f"{cause}: {text}" if text else cause)
    if not text and choice.stop_reason != "max_tokens":
        raise NoReplyError(_EMPTY)
    used = output.usage
    return Reply(
        text=encodable(text),
        finished=choice.stop_reason != "max_tokens",
        tokens=_answer_tokens(choice.logprobs.content, text) if choice.logprobs else [],
        usage=Usage(used.total_tokens - used.output_tokens, used.output_tokens)
        if used
        else Usage(),
    )


def _answer_tokens(logprobs: Sequence[Logprob], reply: str) -> list[Token]:
    def spell(token: str) -> str:
        # Some servers spell the token that ends a reply as nothing.
        return "\n" if token in ("", "<0x0A>") else token.translate(_VOCABULARY_SPACES)

    def ending(text: str) -> str:
        """Whatever ends a reply also ends its answer."""
        return "\n" if CONTROL_TOKEN.fullmatch(text) else text

    tokens = [
        Token(
            spell(place.token),
            [(spell(top.token), math.exp(top.logprob)) for top in place.top_logprobs or ()],
        )
        for place in logprobs
    ]
    return [
        Token(ending(text), [(ending(other), p) for other, p in candidates])
        for text, candidates in answer_tokens(tokens, reply)
    ]

"""Calls to a model, through Inspect, which has the providers and the retries."""

import asyncio
import math
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from inspect_ai.model import (
    ChatMessage,
    ChatMessageAssistant,
    ChatMessageSystem,
    ChatMessageUser,
    GenerateConfig,
    Logprob,
    ModelOutput,
    get_model,
)

from calibreport.elicit.asking.calls import CallError, NoReplyError, Reply, Request, Usage
from calibreport.elicit.asking.store import fingerprint
from calibreport.elicit.grading.probability import Token, answer_tokens
from calibreport.errors import InputError
from calibreport.text import clean, cut, encodable

# Left alone, Inspect retries for ever, even if nothing is listening.
DEFAULTS = {"max_connections": 10, "max_retries": 6, "max_transient_retries": 2}
TOP_LOGPROBS = 20

# Settings and arguments that cannot change a reply, so that changing them costs nothing.
_OPERATIONAL = {*DEFAULTS, "timeout", "attempt_timeout", "stream_idle_timeout", "api_key"}
_UNSUPPORTED = {
    "cache": "run keeps replies itself, and a cache would make all attempts alike",
    "num_choices": "use --attempts",
}
# Under these reasons to stop, the text is the provider's complaint and not the model's reply.
_COMPLAINTS = {
    "content_filter": "Blocked by the provider's content policy",
    "model_length": "Too long for the model's context",
}
_EMPTY = "The reply was empty."
_MESSAGE_TYPES: dict[str, type[ChatMessageSystem | ChatMessageUser | ChatMessageAssistant]] = {
    "system": ChatMessageSystem,
    "user": ChatMessageUser,
    "assistant": ChatMessageAssistant,
}
# Inspect's `hf` gives tokens as the vocabulary spells them.
_VOCABULARY_SPACES = str.maketrans("Ġ▁Ċ", "  \n")
# Whatever ends a reply also ends its answer. Some servers spell that token as nothing.
_LINE_END = re.compile(r"<0x0A>|</s>|<eos>|<end_of_turn>|<\|\w+\|>|")


@dataclass(frozen=True)
class ModelChoice:
    name: str
    settings: Mapping[str, Any]
    """Fields of Inspect's GenerateConfig."""
    arguments: Mapping[str, Any]
    """Arguments to the provider."""

    @property
    def is_greedy(self) -> bool:
        return (
            self.settings.get("temperature") == 0
            or self.settings.get("top_k") == 1
            or self.arguments.get("do_sample") is False
        )

    def identity(self) -> str:
        settings, arguments = (
            {name: value for name, value in options.items() if name not in _OPERATIONAL}
            for options in (self.settings, self.arguments)
        )
        return fingerprint(self.name, _addresses(self.name), settings, arguments)


class InspectModel:
    def __init__(self, choice: ModelChoice) -> None:
        settings = {**DEFAULTS, **choice.settings}
        for name in _UNSUPPORTED.keys() & settings:
            raise InputError(f"The setting {name} is not supported: {_UNSUPPORTED[name]}.")
        self._asks_probabilities = bool(settings.pop("logprobs", True))
        self._top_logprobs = settings.pop("top_logprobs", TOP_LOGPROBS)
        self._takes_probabilities = False
        try:
            config = GenerateConfig(**settings)
            self._model = get_model(choice.name, config=config, memoize=False, **choice.arguments)
            self.identity = choice.identity()
        except Exception as error:  # Each provider has errors of its own.
            raise InputError(f"Cannot use the model {choice.name}: {_explain(error)}") from error
        self.name = choice.name
        self.connections = config.max_connections or 0
        if self.connections < 1:
            raise InputError("The setting max_connections must be at least 1.")

    async def reply(self, request: Request) -> Reply:
        if not (request.wants_probabilities and self._asks_probabilities):
            return await self._generate(request)
        try:
            reply = await self._generate(request, logprobs=True, top_logprobs=self._top_logprobs)
        except CallError as error:
            if self._takes_probabilities or not error.rejected:
                raise
            # Many models reject a request for probabilities, and only trying tells which.
            reply = await self._generate(request)
            self._asks_probabilities = self._takes_probabilities
        else:
            self._takes_probabilities = self._asks_probabilities = True
        return reply

    async def _generate(self, request: Request, **settings: Any) -> Reply:
        messages: list[ChatMessage] = [
            _MESSAGE_TYPES[role](content=text) for role, text in request.messages
        ]
        if self._model.config.seed is not None:
            settings["seed"] = self._model.config.seed + request.attempt - 1
        call = self._model.generate(messages, config=GenerateConfig(**settings))
        try:
            # Inspect holds every call in a transcript for as long as the calling task lives.
            output = await asyncio.create_task(call)
        except Exception as error:
            status = getattr(error, "status_code", None) or getattr(error, "code", None)
            raise CallError(_explain(error), rejected=status in (400, 403, 422)) from error
        return _read(output)

    async def close(self) -> None:
        await self._model.api.aclose()


def _addresses(model: str) -> dict[str, str]:
    """The variables that say which server answers to this name, such as LOCAL_BASE_URL."""
    owners = [*model.upper().replace("-", "_").split("/")[:2], "INSPECT_EVAL_MODEL"]
    return {
        variable: address
        for variable, address in os.environ.items()
        if variable.endswith("_BASE_URL") and any(owner in variable for owner in owners)
    }


def _read(output: ModelOutput) -> Reply:
    if output.error or not output.choices:
        raise NoReplyError(_tidy(output.error or _EMPTY))
    choice = output.choices[0]
    text = choice.message.text
    if cause := _COMPLAINTS.get(choice.stop_reason):
        raise NoReplyError(_tidy(f"{cause}: {text}" if text else cause))
    if not text and choice.stop_reason != "max_tokens":
        raise NoReplyError(_EMPTY)
    used = output.usage
    return Reply(
        text=encodable(text),
        finished=choice.stop_reason != "max_tokens",
        tokens=answer_tokens(_tokens(choice.logprobs.content)) if choice.logprobs else [],
        usage=Usage(used.total_tokens - used.output_tokens, used.output_tokens)
        if used
        else Usage(),
    )


def _tokens(logprobs: Sequence[Logprob]) -> list[Token]:
    def spell(token: str) -> str:
        return "\n" if _LINE_END.fullmatch(token) else token.translate(_VOCABULARY_SPACES)

    return [
        Token(
            spell(place.token),
            [(spell(top.token), math.exp(top.logprob)) for top in place.top_logprobs or ()],
        )
        for place in logprobs
    ]


def _explain(error: BaseException) -> str:
    """The provider's own words, without the request or the markup that Inspect adds."""
    while hasattr(error, "last_attempt") and error.__cause__:  # The retries ran out.
        error = error.__cause__
    text = getattr(error, "provider_message", None) or str(error) or type(error).__name__
    return _tidy(text)


def _tidy(text: str) -> str:
    return cut(clean(re.sub(r"\[/?(?:bold|blue|red)\]|ERROR: ", "", text)), 500)

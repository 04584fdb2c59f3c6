"""Calls to a model, through Inspect, which has the providers and the retries."""

import asyncio
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from inspect_ai.model import (
    ChatMessage,
    ChatMessageAssistant,
    ChatMessageSystem,
    ChatMessageUser,
    GenerateConfig,
    ModelOutput,
    get_model,
)

from calibreport.elicit.asking.calls import CallError, Reply, Request, one_line
from calibreport.elicit.asking.outputs import read_output
from calibreport.elicit.asking.store import fingerprint
from calibreport.errors import InputError

# Left alone, Inspect retries for ever, even if nothing is listening.
DEFAULTS = {"max_connections": 10, "max_retries": 6, "max_transient_retries": 2}
TOP_LOGPROBS = 20
_MOST_SERVER_FAULTS = 3
_NOT_ABOUT_THE_REQUEST = (None, 401, 402, 408, 429)

# Settings and arguments that cannot change a reply, so that changing them costs nothing.
_OPERATIONAL = {*DEFAULTS, "timeout", "attempt_timeout", "stream_idle_timeout", "api_key"}
_UNSUPPORTED = {
    "cache": "run keeps replies itself, and a cache would make all attempts alike",
    "num_choices": "use --attempts",
}
_MESSAGE_TYPES: dict[str, type[ChatMessageSystem | ChatMessageUser | ChatMessageAssistant]] = {
    "system": ChatMessageSystem,
    "user": ChatMessageUser,
    "assistant": ChatMessageAssistant,
}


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
        self._takes_probabilities, self._rejections = False, 0
        self.why_no_probabilities: str | None = None
        try:
            config = GenerateConfig(**settings)
            self._connect = partial(
                get_model, choice.name, config=config, memoize=False, **choice.arguments
            )
            self._model = self._first_model = self._connect()
            self.identity = choice.identity()
        except Exception as error:  # Each provider has errors of its own.
            raise InputError(
                f"Cannot use the model {choice.name}: {one_line(_explain(error))}"
            ) from error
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
            if self._takes_probabilities or error.status in _NOT_ABOUT_THE_REQUEST:
                raise
            # Many models reject a request for probabilities, and only trying tells which.
            reply = await self._generate(request)
            self.why_no_probabilities = str(error)
            self._rejections += 1
            # A server's own fault may be a passing one.
            if (error.status or 0) < 500 or self._rejections >= _MOST_SERVER_FAULTS:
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
        try:
            # Inspect holds every call in a transcript for as long as the calling task lives.
            output = await asyncio.create_task(self._call(messages, GenerateConfig(**settings)))
        except Exception as error:
            cause = _cause(error)
            status = getattr(cause, "status_code", None) or getattr(cause, "code", None)
            raise CallError(_explain(error), status if isinstance(status, int) else None) from error
        return read_output(output)

    async def _call(self, messages: list[ChatMessage], config: GenerateConfig) -> ModelOutput:
        model = self._model
        try:
            return await model.generate(messages, config=config)
        except ValueError as error:
            if model is not self._first_model or "logprob" not in str(error):
                raise
        if self._model is self._first_model:
            from calibreport.elicit.asking.nulls import NullMendingClient

            self._model = self._connect(http_client=NullMendingClient())
        return await self._model.generate(messages, config=config)

    async def close(self) -> None:
        for model in {self._first_model, self._model}:
            await model.api.aclose()


def _addresses(model: str) -> dict[str, str]:
    """The variables that say which server answers to this name, such as LOCAL_BASE_URL."""
    owners = [*model.upper().replace("-", "_").split("/")[:2], "INSPECT_EVAL_MODEL"]
    return {
        variable: address
        for variable, address in os.environ.items()
        if variable.endswith("_BASE_URL") and any(owner in variable for owner in owners)
    }


def _cause(error: BaseException) -> BaseException:
    while hasattr(error, "last_attempt") and error.__cause__:  # The retries ran out.
        error = error.__cause__
    return error


def _explain(error: BaseException) -> str:
    """The provider's own words, without the request or the markup that Inspect adds."""
    error = _cause(error)
    text = getattr(error, "provider_message", None) or str(error) or type(error).__name__
    return re.sub(r"\[/?(?:bold|blue|red)\]|ERROR: ", "", text)

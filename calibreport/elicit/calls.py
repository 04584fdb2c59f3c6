"""Getting many replies at once, and each of them only once."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from calibreport.elicit.probability import Token
from calibreport.elicit.prompts import Message
from calibreport.elicit.store import Store, fingerprint
from calibreport.parallel.progress import progress

MOST_FAILURES_IN_A_ROW = 10
REPLY_PREFIX = "reply "


class Request(NamedTuple):
    question_id: str
    messages: Sequence[Message]
    attempt: int = 1
    wants_probabilities: bool = False


class Usage(NamedTuple):
    input: int = 0
    output: int = 0


@dataclass(frozen=True)
class Reply:
    text: str
    finished: bool
    """False if the token limit cut it off."""
    tokens: Sequence[Token]
    usage: Usage


class CallError(Exception):
    def __init__(self, message: str, *, rejected: bool) -> None:
        super().__init__(message)
        self.rejected = rejected
        """Whether the provider objected to this request, rather than being out of order."""


class Model(Protocol):
    name: str
    connections: int
    identity: str
    """Changes with anything about the model that could change a reply."""

    async def reply(self, request: Request) -> Reply: ...


@dataclass
class Bill:
    """What one run did with one model."""

    model: str
    paid: int = 0
    reused: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    failures: Counter[str] = field(default_factory=Counter)
    gave_up: bool = False


def request_key(model: Model, request: Request) -> str:
    return REPLY_PREFIX + fingerprint(model.identity, request)


class Caller:
    """Serves requests from the store where it can, and from the model where it must."""

    def __init__(self, model: Model, store: Store) -> None:
        self._model, self._store = model, store
        self._failures_in_a_row = 0
        self.bill = Bill(model.name)

    async def replies(self, requests: Sequence[Request], label: str) -> list[Reply | None]:
        """One reply for each request, or None where the call failed."""
        keys = [request_key(self._model, request) for request in requests]
        distinct = dict(zip(keys, requests, strict=True))
        missing = [call for call in distinct.items() if not self._store.get(call[0], Reply)]
        self.bill.reused += len(distinct) - len(missing)
        # Calls that failed before go last, or a few hopeless ones could stop every resumption.
        missing.sort(key=lambda call: bool(self._store.get(f"failed {call[0]}", bool)))
        queue = iter(missing)
        with progress(label, len(missing), "call") as advance:
            await asyncio.gather(
                *(self._work(queue, advance) for _ in range(self._model.connections))
            )
        return [self._store.get(key, Reply) for key in keys]

    async def _work(
        self, queue: Iterator[tuple[str, Request]], advance: Callable[[int], object]
    ) -> None:
        for key, request in queue:
            if self._failures_in_a_row >= MOST_FAILURES_IN_A_ROW:
                self.bill.gave_up = True
                return
            try:
                reply = await self._model.reply(request)
            except CallError as error:
                self._store.put(f"failed {key}", True)
                self.bill.failures[str(error)] += 1
                self._failures_in_a_row += 1
            else:
                self._store.put(key, reply)
                self.bill.paid += 1
                self.bill.input_tokens += reply.usage.input
                self.bill.output_tokens += reply.usage.output
                self._failures_in_a_row = 0
            advance(1)

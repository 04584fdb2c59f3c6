"""Getting many replies at once, and each of them only once."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from calibreport.elicit.asking.store import Store, fingerprint
from calibreport.elicit.grading.probability import Token
from calibreport.elicit.prompts import Message
from calibreport.parallel.progress import progress
from calibreport.text import clean, cut

MOST_FAILURES_IN_A_ROW = 10
_REPLY = "reply "
_FRESH_REPLY = "fresh reply "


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


def one_line(message: str) -> str:
    return cut(clean(message), 500)


class CallError(Exception):
    """A call failed. `status` is the HTTP status, if the provider answered."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(one_line(message))
        self.status = status


class NoReplyError(CallError):
    """The provider works, but gave this question no reply: it is too long, say, or blocked."""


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
    failed_questions: set[str] = field(default_factory=set)
    gave_up: bool = False

    @property
    def broke_down(self) -> bool:
        return self.gave_up or self.failures.total() > self.paid + self.reused


def request_key(model: Model, request: Request) -> str:
    return _REPLY + fingerprint(model.identity, request)


class KeptReplies:
    """The replies in a store. Those of a fresh run stand beside the old until it succeeds."""

    def __init__(self, store: Store, *, fresh: bool) -> None:
        self._store, self._fresh = store, fresh

    def get(self, key: str) -> Reply | None:
        for place in [_fresh(key)] if self._fresh else [key, _fresh(key)]:
            # Version 0.1.0 kept a provider's error as a finished reply with no text.
            if (reply := self._store.get(place, Reply)) and (reply.text or not reply.finished):
                return reply
        return None

    def put(self, key: str, reply: Reply) -> None:
        self._store.put(_fresh(key) if self._fresh else key, reply)

    def has_failed(self, key: str) -> bool:
        return bool(self._store.get(f"failed {key}", bool))

    def note_failure(self, key: str) -> None:
        self._store.put(f"failed {key}", True)

    def adopt_fresh(self) -> None:
        self._store.replace_all(_REPLY, by=_FRESH_REPLY)

    def fresh_waiting(self) -> int:
        return self._store.count(_FRESH_REPLY)


def _fresh(key: str) -> str:
    return _FRESH_REPLY + key.removeprefix(_REPLY)


class Caller:
    """Serves requests from the kept replies where it can, and from the model where it must."""

    def __init__(self, model: Model, kept: KeptReplies) -> None:
        self._model, self._kept = model, kept
        self._failures_in_a_row = 0
        self.bill = Bill(model.name)

    async def replies(self, requests: Sequence[Request], label: str) -> list[Reply | None]:
        """One reply for each request, or None where the call failed."""
        keys = [request_key(self._model, request) for request in requests]
        distinct = dict(zip(keys, requests, strict=True))
        missing = [call for call in distinct.items() if not self._kept.get(call[0])]
        self.bill.reused += len(distinct) - len(missing)
        # Calls that failed before go last, or a few hopeless ones could stop every resumption.
        missing.sort(key=lambda call: self._kept.has_failed(call[0]))
        queue = iter(missing)
        with progress(label, len(missing), "call") as advance:
            await asyncio.gather(
                *(self._work(queue, advance) for _ in range(self._model.connections))
            )
        replies = [self._kept.get(key) for key in keys]
        self.bill.failed_questions.update(
            request.question_id
            for request, reply in zip(requests, replies, strict=True)
            if not reply
        )
        return replies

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
                self._kept.note_failure(key)
                self.bill.failures[str(error)] += 1
                self._failures_in_a_row += not isinstance(error, NoReplyError)
            else:
                self._kept.put(key, reply)
                self.bill.paid += 1
                self.bill.input_tokens += reply.usage.input
                self.bill.output_tokens += reply.usage.output
                self._failures_in_a_row = 0
            advance(1)

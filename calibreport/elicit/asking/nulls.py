"""JSON cannot hold minus infinity, so some servers write null, and Inspect refuses the reply."""

import re
from typing import Any

from openai import DefaultAsyncHttpxClient

_NULL = re.compile(rb'"logprob"\s*:\s*null')
_IMPOSSIBLE = b'"logprob":-9999'


class NullMendingClient(DefaultAsyncHttpxClient):
    """An HTTP client for OpenAI's API, which reads a null log-probability as no chance at all."""

    async def send(self, request: Any, **options: Any) -> Any:
        response = await super().send(request, **options)
        if options.get("stream") or not response.is_success:
            return response
        return type(response)(
            response.status_code,
            headers={"content-type": "application/json"},
            content=_NULL.sub(_IMPOSSIBLE, response.content),
            request=request,
        )

"""Receiving the bodies of requests, within a bound on memory."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

import anyio
from starlette.exceptions import HTTPException
from starlette.requests import Request

from namewright.files import too_large

LARGE_BYTES = 2**20
MOST_LARGE_BODIES = 4
PATIENCE_SECONDS = 60.0


class Uploads:
    """A few large bodies are held at a time. The rest of any other waits in its client."""

    def __init__(self) -> None:
        self._room = anyio.Semaphore(MOST_LARGE_BODIES)

    @asynccontextmanager
    async def body(self, request: Request, limit: int, subject: str = "") -> AsyncIterator[bytes]:
        refusal = HTTPException(413, subject + too_large(limit))
        if int(request.headers.get("content-length", 0)) > limit:
            raise refusal
        async with AsyncExitStack() as held:
            chunks, size, stream = [], 0, request.stream()
            while chunk := await _next_chunk(stream):
                if size + len(chunk) > limit:
                    raise refusal
                if size <= LARGE_BYTES < size + len(chunk):
                    await held.enter_async_context(self._room)
                chunks.append(chunk)
                size += len(chunk)
            body = b"".join(chunks)
            chunks.clear()
            yield body


async def _next_chunk(stream: AsyncIterator[bytes]) -> bytes:
    """A client that stalls must not keep its room from the others."""
    with anyio.move_on_after(PATIENCE_SECONDS):
        return await anext(stream, b"")
    raise HTTPException(408, f"no more of the request came for {PATIENCE_SECONDS:.0f} seconds")

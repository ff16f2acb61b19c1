"""The open documents, within a bound on memory."""

import secrets
from collections import OrderedDict
from dataclasses import dataclass, field

import anyio

from namewright.document import Document

MAX_DOCUMENT_BYTES = 20 * 2**20
MOST_DOCUMENTS = 256
MOST_BYTES = 24 * 2**20  # of their sources together, which the memory that they take follows


@dataclass(frozen=True)
class Entry:
    document: Document
    size: int
    turn: anyio.Lock = field(default_factory=anyio.Lock)


class Store:
    """An id cannot be guessed or listed, so only the client that opened a document can reach it."""

    def __init__(self) -> None:
        self._entries: OrderedDict[str, Entry] = OrderedDict()

    def add(self, document: Document, size: int) -> str:
        """Closes those that were used longest ago, if it needs their room."""
        entries = self._entries
        while entries and (
            len(entries) >= MOST_DOCUMENTS or size + sum(one.size for one in entries.values()) > MOST_BYTES
        ):
            entries.popitem(last=False)
        key = secrets.token_urlsafe(18)
        entries[key] = Entry(document, size)
        return key

    def get(self, key: str) -> Entry | None:
        if key in self._entries:
            self._entries.move_to_end(key)
        return self._entries.get(key)

    def remove(self, key: str) -> None:
        self._entries.pop(key, None)

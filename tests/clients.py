"""Many clients of one server at once, each with code and names of its own."""

import json
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from servers import Server

from namewright import recover


def wrong_answers(server: Server, clients: int, shared_code: str = "") -> list[str]:
    """Each opens a document, pins a name, fetches the code and closes it. All take each step together."""
    codes = [
        f"!function(Qk){{var e=Qk.own{number};{shared_code};return e}}(box)" for number in range(clients)
    ]
    pins = [{"Qk": f"client{number}"} for number in range(clients)]
    together = Barrier(clients, timeout=600)

    def step(method: str, path: str, body: str | None = None):
        together.wait()
        return server.api(method, path, body)

    def visit(code: str, pin: dict[str, str]) -> tuple[list[int], object]:
        opened, document = step("POST", "documents", code)
        path = f"documents/{document.get('id')}"
        pinned, _ = step("PUT", f"{path}/pins", json.dumps(pin))
        fetched, result = step("GET", f"{path}/code")
        return [opened, pinned, fetched, step("DELETE", path)[0]], result

    with ThreadPoolExecutor(clients) as pool:
        answers = [*pool.map(visit, codes, pins)]
    return [
        f"client {number} got {statuses}: {result!r:.200}"
        for number, (statuses, result) in enumerate(answers)
        if (statuses, result)
        != ([201, 200, 200, 204], recover(codes[number], pin=pins[number]).code.encode())
    ]

"""No request is lost or answered with another's result, and a crowd takes a bounded amount of memory."""

import socket
from concurrent.futures import ThreadPoolExecutor

import anyio
import pytest
from clients import wrong_answers
from starlette.exceptions import HTTPException
from starlette.requests import Request

from namewright.server import uploads
from namewright.server.uploads import LARGE_BYTES, MOST_LARGE_BODIES, Uploads


def test_fifty_clients_at_once_get_their_own_results(server):
    assert wrong_answers(server, 50) == []


def test_large_bodies_wait_for_their_turn_and_abandoned_ones_give_it_up(server):
    for _ in range(MOST_LARGE_BODIES):
        with socket.create_connection(server) as client:
            head = f"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: {3 * LARGE_BYTES}\r\n\r\n"
            client.sendall(head.encode() + bytes(2 * LARGE_BYTES))

    def call(number):
        return server.send(f'{{"jsonrpc":"2.0","method":"none","id":{number}{" " * 2 * LARGE_BYTES}}}')[2]

    with ThreadPoolExecutor(3 * MOST_LARGE_BODIES) as pool:
        for number, reply in enumerate(pool.map(call, range(3 * MOST_LARGE_BODIES))):
            assert f'"id":{number},'.encode() in reply


def request_of(size, *, stalls=False):
    messages = [{"type": "http.request", "body": bytes(size), "more_body": stalls}]

    async def receive():
        return messages.pop() if messages else await anyio.sleep_forever()

    return Request({"type": "http", "headers": []}, receive)


def test_only_a_few_large_bodies_are_held_and_a_small_one_passes_them():
    held = []

    async def hold(receiver, size):
        async with receiver.body(request_of(size), 2 * LARGE_BYTES) as body:
            held.append(len(body))
            await anyio.sleep_forever()

    async def crowd():
        receiver = Uploads()
        async with anyio.create_task_group() as tasks:
            for size in [LARGE_BYTES + 1] * 2 * MOST_LARGE_BODIES + [9]:
                tasks.start_soon(hold, receiver, size)
            await anyio.wait_all_tasks_blocked()
            tasks.cancel_scope.cancel()

    anyio.run(crowd)
    assert sorted(held) == [9] + [LARGE_BYTES + 1] * MOST_LARGE_BODIES


def test_a_stalled_body_is_given_up(monkeypatch):
    monkeypatch.setattr(uploads, "PATIENCE_SECONDS", 0.01)

    async def receive():
        async with Uploads().body(request_of(9, stalls=True), LARGE_BYTES):
            pass

    with pytest.raises(HTTPException, match="408"):
        anyio.run(receive)


@pytest.mark.parametrize("number", ["9" * 5000, "-1", "x"], ids=["huge", "negative", "text"])
def test_what_is_no_variables_number_is_refused(server, number):
    assert server.api("GET", f"documents/{server.open(b'a=>a')['id']}/variables/{number}")[0] == 400

"""The HTTP API and its guards, on a real server."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder
from servers import request, serving
from starlette.datastructures import Headers
from tools import EXAMPLE, ROOT, assert_refused, namewright

from namewright import recover
from namewright.server.guards import Guard
from namewright.server.store import MAX_DOCUMENT_BYTES

CODE = b"var top=1;!function(t){var e=t.width,n=t.height;return{e,area:e*n*Math.PI}}(box)"
SITE = "https://tool.example"


@pytest.fixture
def path(server):
    return f"documents/{server.open(CODE, filename='box.min.js')['id']}"


def test_a_document_has_the_names_and_the_code_of_recover(server):
    document = server.open(EXAMPLE.read_bytes(), filename="search.min.js", min_confidence=0.1)
    expected = recover(EXAMPLE, min_confidence=0.1)
    fields = ("old", "new", "kind", "line", "column", "output_line", "confidence", "origin", "kept")
    assert [[one[field] for field in fields] for one in document["variables"]] == [
        [getattr(name, field) for field in fields] for name in expected.names
    ]
    path = f"documents/{document['id']}"
    assert server.api("GET", path) == (200, document)
    assert server.api("GET", f"{path}/code")[1].decode() == expected.code
    unformatted = recover(EXAMPLE, min_confidence=0.1, layout=False).code
    assert server.api("GET", f"{path}/code?layout=false")[1].decode() == unformatted
    assert server.api("DELETE", path)[0] == 204
    assert server.api("GET", path)[0] == 404


def test_the_name_map_goes_back_into_recover_and_into_another_document(server, path, tmp_path):
    reply = server.api("PUT", f"{path}/pins", '{"t": "rectangle"}')[1]
    assert reply["pins"] == {"1:21": "rectangle"}
    assert (reply["changed"][0]["new"], reply["changed"][0]["origin"]) == ("rectangle", "pin")
    code, names = (server.send(None, (), "GET", f"/api/v1/{path}/{part}")[2] for part in ("code", "names"))
    (tmp_path / "names.json").write_bytes(names)
    (tmp_path / "moved.js").write_bytes(CODE)
    assert namewright("recover", "moved.js", "--pin", "names.json", cwd=tmp_path).stdout == code

    report = json.loads(names)
    report["files"] = [
        {"path": "dist/other.js", "names": []},
        report["files"][0] | {"path": "dist/box.min.js"},
    ]
    other = f"documents/{server.open(CODE, filename='box.min.js')['id']}"
    assert server.api("PUT", f"{other}/pins", json.dumps(report).encode("utf-8-sig"))[1] == reply


@pytest.mark.parametrize(
    ("pins", "status", "cause"),
    [
        ('{"e": "class"}', 422, "reserved"),
        ('{"e": "Math"}', 422, "would hide a global"),
        ('{"e": "same", "n": "same"}', 422, "would clash with e"),
        ('{"top": "peak"}', 422, "global of a script"),
        ('{"e": "a\\ud800<b>"}', 422, "not an identifier"),
        ('{"\\ud800": "a"}', 422, "no such variable"),
        (json.dumps({"e": "a" * 256}), 422, "longer than 255"),
        ('{"e": 1}', 422, "must be a string"),
        ('{"e": "a", "e": "b"}', 422, "twice"),
        ('{"files": []}', 422, "0 entries for box.min.js"),
        ('{"files": [{}]}', 422, "no 'names'"),
        ("[" * 100_000, 400, "not JSON"),
        (b"\xff", 400, "not JSON"),
    ],
    ids=range(13),
)
def test_bad_pins_are_refused_with_the_reason_and_the_last_good_ones_stay(server, path, pins, status, cause):
    server.api("PUT", f"{path}/pins", '{"t": "rectangle"}')
    given, reply = server.api("PUT", f"{path}/pins", pins)
    assert given == status
    assert cause in reply["error"]["message"]
    assert server.api("GET", path)[1]["pins"] == {"1:21": "rectangle"}


@pytest.mark.parametrize(
    ("query", "body", "status", "cause"),
    [
        ("filename=a.js", b"let a=\n(1;", 422, "a.js:2:"),
        ("filename=a.js", b"\xff\xfe", 422, "a.js:1: not UTF-8"),
        ("dialect=cobol", b"", 422, "not one of"),
        ("min_confidence=nan", b"", 422, "between 0 and 1"),
        ("rename_all=yes", b"", 400, "true or false"),
        ("filename=", b"", 400, "bad filename"),
        ("model=/some/file", b"", 400, "'model' is not a parameter"),
    ],
)
def test_bad_input_is_refused_with_the_cause(server, query, body, status, cause):
    given, reply = server.api("POST", f"documents?{query}", body)
    assert given == status
    assert cause in reply["error"]["message"]


def test_odd_but_valid_input(server, path):
    assert server.api("GET", f"documents/{server.open(b'')['id']}/lines")[1] == {"lines": []}
    assert server.api("GET", f"{path}/variables/4")[0] == 400
    text = "!function(t){\nvar e='😀 мир',n=t.width;/* a\nb */\nreturn e+n\n}(box)\n"
    clean, saved = server.open(text.encode()), server.open(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert clean["variables"] == saved["variables"]
    assert server.api("GET", f"documents/{clean['id']}/lines") == server.api(
        "GET", f"documents/{saved['id']}/lines"
    )


def test_a_download_is_never_a_script_and_its_name_stays_text(server):
    document = server.open(CODE, filename='C:\\dist\\"é\r\nX: 1.min.js')
    headers = server.send(None, (), "GET", f"/api/v1/documents/{document['id']}/code")[1]
    assert (
        headers["Content-Disposition"] == "attachment; filename*=UTF-8''%22%C3%A9%0D%0AX%3A%201.readable.js"
    )
    assert (headers.get_content_type(), headers["X-Content-Type-Options"]) == ("text/plain", "nosniff")


def test_no_path_that_a_request_names_is_read(server, path, tmp_path):
    mapped = ROOT / "tests" / "references" / "samples" / "ledger-1.terser.js"
    assert recover(mapped).origins["source map"]
    source = mapped.read_bytes() + f"\n//# sourceMappingURL={mapped}.map".encode()
    assert "source map" not in {one["origin"] for one in server.open(source, filename=mapped)["variables"]}
    (pins := tmp_path / "pins.json").write_text('{"t": "secret"}')
    assert server.api("PUT", f"{path}/pins", json.dumps(str(pins)))[0] == 400
    for target in ("/../http.py", "/%2e%2e/http.py", f"/{pins}"):
        assert server.send(None, (), "GET", target)[0] == 404


def test_clients_with_the_same_code_keep_their_own_pins(server):
    def client(name):
        path = f"documents/{server.open(CODE)['id']}"
        server.api("PUT", f"{path}/pins", json.dumps({"t": name}))
        return server.api("GET", f"{path}/code")[1].decode()

    names = [f"client{number}" for number in range(8)]
    with ThreadPoolExecutor(len(names)) as clients:
        assert [*clients.map(client, names)] == [recover(CODE, pin={"t": name}).code for name in names]
    assert server.api("GET", "documents")[0] == 405


def test_oversized_and_abandoned_bodies_do_no_harm(server, path):
    huge = {"Content-Length": str(2**40)}
    refusal = {"error": {"message": "big.js: larger than the limit of 20 MiB"}}
    assert server.api("POST", "documents?filename=big.js", b"", huge) == (413, refusal)
    assert server.api("POST", "documents?filename=big.js", iter([b" " * MAX_DOCUMENT_BYTES, b" "])) == (
        413,
        refusal,
    )
    assert server.api("PUT", f"{path}/pins", b"", huge)[0] == 413
    with socket.create_connection(server) as client:
        client.sendall(b"POST /api/v1/documents HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100\r\n\r\n{")
    assert server.api("GET", path)[0] == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example", "Origin": "http://localhost.other.example"},
        {"Origin": SITE},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
    ],
)
def test_every_route_refuses_a_foreign_host_or_origin(server, path, headers):
    routes = [("GET", "/"), ("GET", "/main.js"), ("POST", "/"), ("POST", "/api/v1/documents")]
    for method, target in [*routes, ("GET", f"/api/v1/{path}"), ("DELETE", f"/api/v1/{path}")]:
        assert server.send(b"", headers, method, target)[0] == 403
    assert (
        server.api("GET", path, None, {"Host": "localhost:8080", "Origin": "http://localhost:8080"})[0] == 200
    )


def test_hosts_and_origins_can_be_invited():
    preflight = {"Origin": SITE, "Access-Control-Request-Method": "PUT"}
    with serving("--allow-host", "Names.example", "--allow-origin", SITE) as server:
        assert server.send(None, {"Host": "names.example:443"}, "GET")[0] == 200
        status, headers, _ = server.send(None, preflight, "OPTIONS", "/api/v1/documents/x/pins")
        assert (status, headers["Access-Control-Allow-Origin"]) == (200, SITE)
        assert server.api("POST", "documents", CODE, {"Origin": SITE})[0] == 201
    assert_refused(namewright("serve", "--port", 0, "--allow-host", SITE), "not a host name")


@pytest.mark.parametrize(
    ("address", "headers", "allows_page", "allows_rpc"),
    [
        ("::1", {"host": "[::1]:5745"}, True, True),
        ("127.0.0.1", {"host": "192.0.2.1"}, False, False),
        ("0.0.0.0", {"host": "192.0.2.1:5745"}, True, True),
        ("0.0.0.0", {"host": socket.gethostname()}, True, True),
        ("192.0.2.1", {"host": "given.example:5745"}, True, True),
        ("0.0.0.0", {"host": "alias.example"}, False, True),
        ("0.0.0.0", {"host": "alias.example", "origin": "http://alias.example"}, False, False),
    ],
)
def test_a_public_server_answers_json_rpc_by_any_name(address, headers, allows_page, allows_rpc):
    guard = Guard("given.example", address, [], [])
    allowed = [guard.objection(Headers(headers), is_rpc=is_rpc) is None for is_rpc in (False, True)]
    assert allowed == [allows_page, allows_rpc]


def test_json_rpc_says_what_model_it_needs(server):
    error = json.loads(server.send(request("infer", {"query": [], "assign": []}))[2])["error"]
    assert error["code"] == -32000
    assert "--model" in error["message"]


def test_a_wheel_takes_every_file_of_the_page():
    page = {*(ROOT / "src" / "namewright" / "server" / "page").iterdir()}
    assert page <= {Path(file.path) for file in WheelBuilder(str(ROOT)).recurse_included_files()}


@pytest.mark.parametrize(
    ("filename", "code"),
    [
        ("a.py", "def f():\n A=g('x') # why\n return A\n"),
        ("A.java", "class A {\n  int f() { int var1 = g(); return var1; }\n}\n"),
        ("A.cs", "class A {\n  /// Why.\n  int F() { int V_0 = G(); return V_0; }\n}\n"),
        ("a.c", "#define N 1\nint f(void) { int iVar1 = g(N); /* why */ return iVar1; }\n"),
    ],
)
def test_other_languages_are_listed_and_pinned_too(server, filename, code):
    document = server.open(code, filename=filename)
    path, (variable,) = f"documents/{document['id']}", document["variables"]
    assert server.api("PUT", f"{path}/pins", json.dumps({variable["old"]: "total"}))[0] == 200
    expected = code.replace(variable["old"], "total")
    assert server.api("GET", f"{path}/code")[1].decode() == expected
    lines = server.api("GET", f"{path}/lines")[1]["lines"]
    shown = [
        ["total" if one == 0 else one if isinstance(one, str) else one[1] for one in line] for line in lines
    ]
    assert [*map("".join, shown)] == expected.splitlines()

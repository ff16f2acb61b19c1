"""Who may call."""

import re
import socket
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address

from starlette.datastructures import Headers

from namewright.errors import NamewrightError


class Guard:
    """A foreign Origin is another site's page. A foreign Host is a site that pointed its name at us."""

    def __init__(self, host: str, address: str, hosts: Iterable[str], origins: Iterable[str]) -> None:
        """`host` is what the server was told to listen on, and `address` what that came to."""
        self.origins = [*map(_origin, origins)]
        self._is_public = not ip_address(address).is_loopback
        self._names = {"localhost", host.lower(), *map(_allowed_host, hosts)} - {""}
        if self._is_public:
            machine = socket.gethostname().lower()
            self._names |= {machine, f"{machine.partition('.')[0]}.local"}

    def objection(self, headers: Headers, *, is_rpc: bool) -> str | None:
        host, origin = headers.get("host"), headers.get("origin")
        # Browsers send an Origin with every POST, so its check alone keeps other sites from JSON-RPC, whose
        # clients may know a public server by any name.
        if host is not None and not self._is_ours(host) and not (is_rpc and self._is_public):
            return "this server does not go by that host name; start it with --allow-host"
        own = () if is_rpc else (f"http://{host}", f"https://{host}")
        if origin is not None and origin not in own and not {"*", origin}.intersection(self.origins):
            return "pages of this origin may not call; start the server with --allow-origin"
        return None

    def _is_ours(self, host: str) -> bool:
        """Any port will do, since a tunnel may change it."""
        name = _name_of(host)
        if (address := _address(name)) and (self._is_public or address.is_loopback):
            return True
        return name in self._names


def _name_of(host: str) -> str:
    found = re.fullmatch(r"(?:\[([\da-f:.]+)\]|([\w.-]+?)\.?)(?::\d+)?", host, re.IGNORECASE)
    return (found[1] or found[2]).lower() if found else ""


def _address(name: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(name)
    except ValueError:
        return None


def _allowed_host(given: str) -> str:
    if not (name := _name_of(given)):
        raise NamewrightError(f"--allow-host {given}: is not a host name such as names.example.com")
    return name


def _origin(given: str) -> str:
    """As browsers write it."""
    origin = given.lower().removesuffix("/")
    if origin not in ("*", "null") and (origin.count("/") != 2 or "://" not in origin):
        raise NamewrightError(f"--allow-origin {given}: is not * or a site such as https://example.com:8080")
    return origin

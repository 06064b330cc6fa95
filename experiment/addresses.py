"""Where the server listens, and the names and addresses by which it may be reached."""

import errno
import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

from earmap_core.errors import EarmapError
from earmap_core.settings.server import ServerSettings

_WINDOWS_IN_USE = 10048


def free_address(host: str, port: int) -> tuple[str, int]:
    """The numeric address and port to listen on, if nothing else does.

    Granian would share a port with another server, and each would get some of the listeners.
    """
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
        with socket.create_server(address[:2], family=family) as probe:
            return probe.getsockname()[0], probe.getsockname()[1]
    except (OSError, UnicodeError) as error:
        raise EarmapError(_why_not(error, host, port)) from None


def local_url(address: str, port: int) -> str:
    """The address to open on this computer."""
    if ip_address(address).is_unspecified:
        address = "::1" if ":" in address else "127.0.0.1"
    return _url(address, port)


def network_urls(address: str, port: int) -> list[str]:
    """Addresses for other computers, read from the network cards without sending anything."""
    if ip_address(address).is_loopback:
        return []
    if not ip_address(address).is_unspecified:
        return [_url(address, port)]
    import psutil

    up = {card for card, state in psutil.net_if_stats().items() if state.isup}
    own = [
        ip_address(entry.address)
        for card, entries in psutil.net_if_addrs().items()
        for entry in entries
        if card in up and entry.family == socket.AF_INET
    ]
    # Link-local addresses come last: they are right only on a switch with no router.
    reachable = sorted((ip for ip in own if not ip.is_loopback), key=lambda ip: ip.is_link_local)
    return [_url(str(ip), port) for ip in reachable]


def host_is_ours(host: str, settings: ServerSettings) -> bool:
    """Whether a Host header names this server, and not a site that points its own name here."""
    try:
        name = (urlsplit(f"//{host}").hostname or "").rstrip(".")
    except ValueError:
        return False
    computer = socket.gethostname()
    short = computer.partition(".")[0]
    public = urlsplit(settings.public_url).hostname
    names = ["localhost", computer, short, f"{short}.local", public, settings.host]
    ours = {known.lower().rstrip(".") for known in [*names, *settings.allowed_hosts] if known}
    return name in ours or _is_numeric(name)


def _is_numeric(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True


def _url(address: str, port: int) -> str:
    return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"


def _why_not(error: Exception, host: str, port: int) -> str:
    if getattr(error, "errno", None) in (errno.EADDRINUSE, _WINDOWS_IN_USE):
        other = port + 1 if port < 65_535 else 8000
        return (
            f"Port {port} is in use, perhaps by another earmap. "
            f"Stop that program, or add --port {other}."
        )
    if isinstance(error, PermissionError):
        return f"No permission to listen on port {port}. Choose another, such as --port 8080."
    return (
        f"Cannot listen on '{host}', which is not an address of this computer. "
        "Leave --host out, or use --host 0.0.0.0 to let other computers in."
    )

"""The address at which a browser on this computer finds the dashboard's server.

`metabounds serve` prints that address, and the dashboard opens a browser at it when it starts.
"""

# A server that listens on one of these hosts accepts connections on every network interface.
EVERY_ADDRESS = ("0.0.0.0", "::")


def own_address(host: str | None, port: int) -> str:
    """Return the URL by which this computer reaches a server that listens on this host and port."""
    name = "127.0.0.1" if not host or host in EVERY_ADDRESS else host
    is_ipv6 = ":" in name
    return f"http://[{name}]:{port}" if is_ipv6 else f"http://{name}:{port}"

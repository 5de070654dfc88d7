"""Where the host listens. It reads this machine's interfaces, and contacts nothing."""

import errno
import os
import socket
from ipaddress import IPv4Address, IPv4Network

import ifaddr

from sim.support.errors import InputError

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8642

# The private ranges, with the one that most home routers use first.
_HOME_NETWORKS = tuple(map(IPv4Network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")))
# Words in the names of interfaces that lead to containers, virtual machines and tunnels, and to no phone.
_VIRTUAL = (
    *("docker", "podman", "br-", "lxcbr", "lxdbr", "veth"),
    *("bridge", "virbr", "vbox", "vmnet", "vmware", "vnic", "virtual"),
    *("tun", "tap", "wg", "vpn"),
)
_BUSY = (errno.EADDRINUSE, getattr(errno, "WSAEADDRINUSE", errno.EADDRINUSE))
_PORT_TRIES = 5


def home_addresses() -> list[str]:
    """This machine's addresses in private networks, the likeliest first. Virtual ones count only if alone."""
    found = []
    for adapter in ifaddr.get_adapters():
        is_virtual = any(word in adapter.nice_name.lower() for word in _VIRTUAL)
        for address in (ip.ip for ip in adapter.ips if isinstance(ip.ip, str)):
            for rank, network in enumerate(_HOME_NETWORKS):
                if IPv4Address(address) in network:
                    found.append((is_virtual, rank, address))
    real = [entry for entry in found if not entry[0]]
    return list(dict.fromkeys(address for _, _, address in sorted(real or found)))


def bound(address: str, port: int) -> socket.socket:
    """A listening socket. One that a killed host has left behind does not make the port busy."""
    listener = socket.socket()
    try:
        if os.name == "posix":  # on Windows this option would let two programs share the port
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((address, port))
        listener.listen()
    except OSError:
        listener.close()
        raise
    return listener


def listen(addresses: list[str], port: int | None, usual: int = USUAL_PORT) -> dict[str, socket.socket]:
    """A socket for each address, all on one port. 0 is any free port; None is `usual`, or else any.

    An address that cannot be had, such as that of an unplugged adapter, is left out. Loopback never is.
    """
    ports = [usual if port is None else port]
    if not port:
        ports += [0] * _PORT_TRIES  # one that is free at the first address may be busy at the next
    for tried in ports:
        try:
            return _listen_on(addresses, tried)
        except OSError as error:
            failure = error
    if failure.errno in _BUSY:
        raise InputError(f"port {port} is in use, perhaps by another game. Give another --port, or --port 0.")
    raise InputError(f"the host cannot listen on port {ports[0]}: {failure.strerror}. Try another --port.")


def _listen_on(addresses: list[str], port: int) -> dict[str, socket.socket]:
    listeners: dict[str, socket.socket] = {}
    for address in addresses:
        try:
            listeners[address] = bound(address, port)
            port = listeners[address].getsockname()[1]
        except OSError as error:
            if address == LOOPBACK or error.errno in _BUSY:
                for listener in listeners.values():
                    listener.close()
                raise
    return listeners

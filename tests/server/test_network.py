"""The interfaces and the binding are made up here, so that nothing listens beyond loopback."""

import errno
import socket
import struct
import sys
import urllib.request
from types import SimpleNamespace

import pytest
import wakepy
from hosted import room_for

from sim.server import limits, network
from sim.server.guards import Doorkeeper
from sim.server.host import Host
from sim.server.messages import SentAway
from sim.support.errors import InputError

_INTERFACES = {
    "lo": ["127.0.0.1"],
    "docker0": ["172.17.0.1"],
    "bridge100": ["192.168.0.1"],
    "eth0": ["10.1.2.3", "203.0.113.7"],
    "wlan0": ["192.168.1.20", ("fe80::1", 0, 3), "169.254.3.4"],
}


@pytest.fixture
def asked_for(monkeypatch):
    """The addresses that the host wants to listen on. It gets a free port of loopback for each."""
    adapters = [
        SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip) for ip in ips])
        for name, ips in _INTERFACES.items()
    ]
    monkeypatch.setattr(network.ifaddr, "get_adapters", lambda: adapters)
    addresses, really_bound = [], network.bound

    def bound(address, port):
        addresses.append(address)
        return really_bound("127.0.0.1", 0)

    monkeypatch.setattr(network, "bound", bound)
    return addresses


def test_it_listens_on_loopback_unless_the_home_network_is_asked_for(asked_for):
    with Host(room_for(), 0) as host:
        assert asked_for == ["127.0.0.1"] and not host.on_the_network


def test_the_home_network_is_the_private_addresses_of_real_interfaces(asked_for):
    with Host(room_for(), 0, lan=True) as host:
        assert asked_for == ["192.168.1.20", "10.1.2.3", "127.0.0.1"]
        assert host.url == f"http://192.168.1.20:{host.port}/#{host.code}"


@pytest.mark.parametrize(
    ("unplugged", "left"), [(["192.168.1.20"], ["10.1.2.3"]), (["192.168.1.20", "10.1.2.3"], [])]
)
def test_an_address_that_cannot_be_bound_is_left_out(asked_for, monkeypatch, unplugged, left):
    on_loopback = network.bound

    def bound(address, port):
        if address in unplugged:
            raise OSError(errno.EADDRNOTAVAIL, "Cannot assign requested address")
        return on_loopback(address, port)

    monkeypatch.setattr(network, "bound", bound)
    with Host(room_for(), 0, lan=True) as host:
        assert host.addresses == [*left, "127.0.0.1"] and host.on_the_network == bool(left)


@pytest.mark.parametrize(
    ("lan", "has_window", "modes"),
    [(False, False, []), (True, False, ["keep.running"]), (True, True, ["keep.presenting"])],
)
def test_the_computer_stays_awake_while_phones_can_play(asked_for, lan, has_window, modes):
    with Host(room_for(has_window=has_window), 0, lan) as host:
        host.view()
        assert [mode.name for mode in wakepy.global_modes() if mode.active] == modes
    assert not wakepy.global_modes()


def test_clients_that_reset_at_once_do_not_close_the_door():
    with Host(room_for(), 0) as host:
        for _ in range(50):
            with socket.create_connection(("127.0.0.1", host.port)) as client:
                linger = struct.pack("HH" if sys.platform == "win32" else "ii", 1, 0)
                client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(host.url, timeout=60) as page:
            assert page.status == 200


def test_a_busy_port_gets_a_plain_message_unless_any_will_do():
    with socket.create_server(("127.0.0.1", 0)) as other:
        busy = other.getsockname()[1]
        with pytest.raises(InputError, match=f"port {busy} is in use"):
            network.listen(["127.0.0.1"], busy)
        with network.listen(["127.0.0.1"], None, usual=busy)["127.0.0.1"] as listener:
            assert listener.getsockname()[1] != busy


def answer(doorkeeper, device, guess):
    try:
        doorkeeper.require_code(device, guess)
    except SentAway as refusal:
        return refusal.reason
    return "in"


def test_wrong_guesses_are_slowed_for_the_guesser_alone():
    now = 0.0
    doorkeeper = Doorkeeper("123456", lambda: now)
    assert [answer(doorkeeper, "a", "ä") for _ in range(6)] == ["code"] * 5 + ["slow"]
    assert answer(doorkeeper, "a", "123456") == "slow"
    assert answer(doorkeeper, "b", "123456") == "in"
    now += 13
    assert answer(doorkeeper, "a", "123456") == "in"


def test_many_devices_cannot_guess_faster_together():
    doorkeeper = Doorkeeper("123456", lambda: 0.0)
    assert [answer(doorkeeper, str(n), "0") for n in range(100)].count("code") == limits.GUESSES

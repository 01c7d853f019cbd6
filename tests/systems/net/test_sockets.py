"""The real WebSockets on loopback, and WebRTC in a network namespace of its own."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

import ecs_hyperview as hv
from ecs_hyperview.backends import backend
from ecs_hyperview.systems.net import Relay
from ecs_hyperview.systems.net.transport import Delivery, SeatLeft, Transport, TransportSettings


def until(done, *peers, each=lambda: None):
    """Polls until `done(events)`, and returns the events of the first peer."""
    events, end = [], time.monotonic() + 30
    while not done(events):
        assert time.monotonic() < end
        each()
        events += [it.poll() for it in peers][0] if peers else []  # noqa: RUF015
        time.sleep(0.005)
    return events


def pair(stack, **where):
    host = stack.enter_context(closing(Transport.host(2, TransportSettings(), **where)))
    until(lambda _: host.invitation, host)
    guest = stack.enter_context(closing(Transport.join(host.invitation, TransportSettings())))
    until(lambda _: host.peers and guest.peers, host, guest)
    return host, guest


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def relay():
    with closing(backend().network().serve("127.0.0.1", relay := Relay())) as server:
        relay.url = server.url
        yield relay


def test_last_words_arrive_before_a_peer_is_gone(stack):
    host, guest = pair(stack, address="127.0.0.1")
    guest.send(0, b"goodbye", reliable=True)
    guest.close()
    assert until(lambda got: len(got) == 2, host) == [Delivery(1, b"goodbye", True), SeatLeft(1)]


def test_the_command_serves_on_the_address_that_it_prints(stack):
    command = [sys.executable, "-m", "ecs_hyperview", "relay", "--address", "127.0.0.1:0"]
    process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
    stack.callback(process.kill)
    host, guest = pair(stack, relay=process.stdout.readline().split()[1])
    process.kill()
    until(lambda _: host.ended and guest.ended, host, guest)
    assert host.ended == "the relay has gone"


def test_a_refusal_and_a_silent_address_give_their_reasons(relay):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        for url, reason in ((relay.url, "mistyped"), (f"ws://{address}", "no relay answers")):
            guest = Transport.join(f"{url}/{'0' * 32}", TransportSettings())
            until(lambda _, guest=guest: guest.ended, guest)
            assert reason in guest.ended
    with pytest.raises(hv.HyperViewError, match="cannot listen at"):
        Transport.host(2, TransportSettings(), address=relay.url.removeprefix("ws://"))


@pytest.mark.parametrize("message", ["text", bytes(40_000), [b"in", b"parts"]], ids=type)
def test_what_no_game_sends_ends_the_connection(relay, message):
    with connect(relay.url, proxy=None) as client, pytest.raises(ConnectionClosed):  # noqa: PT012
        client.send(message)
        client.recv(10)


def test_dropped_rooms_are_forgotten(relay):
    for _ in range(50):
        with connect(relay.url, proxy=None) as client:
            client.send(bytes([1, 1, 2]))
            client.recv(10)
            client.socket.shutdown(socket.SHUT_RDWR)
    until(lambda _: not relay.rooms)
    assert relay._clients == {}  # noqa: SLF001


def test_a_reader_that_falls_behind_is_dropped_and_the_sender_plays_on(stack):
    clock = iter(range(10**9)).__next__  # So that no sender is over its rate.
    server = stack.enter_context(closing(backend().network().serve("127.0.0.1", Relay(9, clock))))
    host = stack.enter_context(closing(Transport.host(2, TransportSettings(), relay=server.url)))
    until(lambda _: host.invitation, host)
    slow = connect(server.url, proxy=None, max_queue=1, close_timeout=0)
    stack.enter_context(slow).send(bytes([1, 2]) + bytes.fromhex(host.invitation[-32:]))

    def flood():
        for _ in range(8):
            host.send(1, bytes(30_000), reliable=True)

    until(lambda got: SeatLeft(1) in got, host, each=flood)
    assert host.ended is None


def play_directly():
    """Runs in the namespace, whose only address but loopback is the one that the host finds."""
    with ExitStack() as stack:
        host, guest = pair(stack)
        assert host.invitation.startswith("ws://192.168.77.1:")

        def chat():
            host.send(1, b"ping")
            guest.send(0, b"pong")

        until(lambda _: host.is_direct(1) and guest.is_direct(0), host, guest, each=chat)
        host._server[0].close()  # noqa: SLF001
        until(lambda _: host.ended, host, guest)
        got = until(len, host, guest, each=lambda: guest.send(0, b"still here"))
        print(*{it.data.decode() for it in got if isinstance(it, Delivery)} - {"pong"})


def test_two_peers_find_a_direct_path_which_outlives_the_relay():
    isolated = ["unshare", "--map-root-user", "--net"]
    usable = shutil.which("unshare") and shutil.which("ip")
    if not (usable and subprocess.call([*isolated, "true"]) == 0) and not os.environ.get("CI"):
        pytest.skip("needs network namespaces and iproute2")
    set_up = 'ip link set lo up && ip address add 192.168.77.1/24 dev lo && exec "$@"'
    command = [*isolated, "sh", "-c", set_up, "sh", sys.executable, Path(__file__)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.stdout.strip(), done.stderr) == ("still here", "")


if __name__ == "__main__":
    play_directly()

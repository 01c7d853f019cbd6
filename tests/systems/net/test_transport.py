"""Seats, messages and limits, on a network in memory."""

import random
from urllib.parse import quote

import pytest
from fake_network import FakeNetwork
from pytest import approx

import ecs_hyperview as hv
from ecs_hyperview.systems.net import Relay
from ecs_hyperview.systems.net.transport import Delivery, SeatLeft, SeatTaken, Transport


@pytest.fixture
def network():
    return FakeNetwork()


def seated(transport):
    transport.poll()
    return transport


@pytest.fixture
def host(network):
    return seated(Transport.host(2, network.settings()))


@pytest.fixture
def join(network, host):
    def join(text=None, watch=False, **more):
        text = text or host.invitation
        return seated(Transport.join(text, network.settings(**more), watch=watch))

    return join


def test_seats_go_in_order_and_a_free_one_is_taken_again(host, join):
    watcher, guest, late = join(watch=True), join(), join()
    assert [it.seat for it in (host, guest, watcher, late)] == [0, 1, 2, 3]
    guest.close()
    assert join().seat == 1
    assert host.poll() == [SeatTaken(2), SeatTaken(1), SeatTaken(3), SeatLeft(1), SeatTaken(1)]


def test_a_message_names_its_true_sender(host, join):
    guest, other = join(), join()
    guest.send(0, b"\x02\x01a")
    guest.send(0, b"b", reliable=True)
    assert host.poll()[2:] == [Delivery(1, b"\x02\x01a", False), Delivery(1, b"b", True)]
    assert other.poll() == []


def test_only_the_whole_invitation_or_a_link_to_it_lets_a_peer_in(host, join):
    wrong = host.invitation[:-1] + ("0" if host.invitation[-1] != "0" else "1")
    assert "mistyped" in join(wrong).ended
    assert host.poll() == []
    assert join(f"https://example.org/game/#join={quote(host.invitation, safe='')}").seat == 1
    with pytest.raises(hv.HyperViewError, match="not an invitation"):
        join(host.invitation[:-1])


def test_a_room_holds_eight_spectators_and_a_hosts_relay_one_room(network, host, join):
    assert [join().seat for _ in range(10)] == [*range(1, 10), None]
    second = seated(Transport.host(2, network.settings(), relay=network.url))
    assert "no room" in second.ended


def test_a_flood_ends_its_sender_and_steady_play_does_not(network, host, join):
    guest = join()
    for _ in range(600):
        network.now += 1 / 60
        for _ in range(15):
            guest.send(0, bytes(80))
    assert seated(guest).ended is None
    for _ in range(1000):
        guest.send(0, bytes(1000))
    assert "more than the relay allows" in seated(guest).ended
    assert host.poll()[-1] == SeatLeft(1)


def test_lag_and_loss_are_as_asked_and_spare_reliable_messages(network, host, join):
    guest, trips = join(lag_seconds=0.15, jitter_seconds=0.03, loss=0.1), []
    order = []
    for tick in range(5000):
        network.now = tick / 1000
        if tick < 4000 and tick % 2:
            guest.send(0, tick.to_bytes(2), reliable=tick % 10 == 1)
        for event in host.poll():
            if isinstance(event, Delivery):
                host.send(1, event.data, reliable=event.reliable)
        for event in guest.poll():
            if isinstance(event, Delivery):
                sent = int.from_bytes(event.data)
                (order.append(sent) if event.reliable else trips.append(tick - sent))
    assert order == list(range(1, 4000, 10))
    assert len(trips) == approx(1600 * 0.9 * 0.9, rel=0.04)
    assert sum(trips) / len(trips) == approx(150, abs=4)
    assert 120 <= min(trips) < 130 < 170 < max(trips) <= 184


@pytest.mark.parametrize("seed", range(5))
def test_random_bytes_harm_neither_relay_nor_peer_and_leave_nothing(seed):
    chance, network = random.Random(seed), FakeNetwork()
    network.serve(None, relay := Relay(clock=lambda: 0.0))
    host = seated(Transport.host(3, network.settings(), relay=network.url))
    secret = bytes.fromhex(host.invitation[-32:])

    def noise():
        head = bytes(chance.choice([0, 1, 2, 3, 9, 255]) for _ in range(chance.randrange(4)))
        return head + chance.choice([b"", secret, chance.randbytes(chance.randrange(40))])

    for _ in range(300):
        link = network.connect(network.url)
        for _ in range(chance.randrange(6)):
            link.send(noise())
        network.links[0].inbox.append(noise())  # A relay is not trusted either.
        assert all(event.seat < 11 for event in host.poll())
        if chance.random() < 0.8:
            link.close()
    assert (host.seat, host.ended) == (0, None)
    network.close()
    assert relay.rooms == {}

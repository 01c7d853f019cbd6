import json
import random
from functools import partial

import pytest
from online_games import ROUGH, Notes, Runner, masher, places, race

import ecs_hyperview as hv
from ecs_hyperview.systems.net import messages
from ecs_hyperview.systems.net.match import PATIENCE_SECONDS, WINDOW
from ecs_hyperview.systems.net.messages import DigestRequest, Fetch, Inputs, Roster, Run
from ecs_hyperview.systems.net.signals import LEFT, pack

PATIENCE = round(60 * PATIENCE_SECONDS)
MILD = ROUGH | {"lag_seconds": 0.07}


def gather(room, steps=10**6, **impairment):
    build = partial(race, room.players)
    peers = [room.add(build, masher(n), steps, **impairment) for n in range(room.players)]
    room.run(90)
    return peers


def events(peer):
    return peer.scene.resource(Notes).events


def test_a_desync_stops_all_names_its_place_and_keeps_the_replays(rooms, capsys):
    def faulty():
        scene = race(3)

        @scene.add_system
        def slip(world):
            if world.steps == 100:
                world.get(2, Runner).jumps += 1000

        return scene

    room = rooms(3)
    peers = [room.add(it, **MILD) for it in (partial(race, 3), faulty, partial(race, 3))]
    room.run(600, errors=True)
    for peer, value in zip(peers, (0, 1000, 0), strict=True):
        assert f"at step 101: entity 2: Runner.jumps is {value} here" in str(peer.error).replace(
            "online_games.", ""
        )
    paths = [line[6:] for line in capsys.readouterr().out.splitlines() if line[:6] == "Wrote "]
    assert len(set(paths)) == 3
    with open(paths[0]) as file:
        assert json.load(file)["steps"] > 101


def test_a_game_that_begins_differently_is_refused_before_play(room):
    host, guest = room.add(race), room.add(partial(race, 3))
    room.run(60, errors=True)
    assert "different game" in str(host.error)
    assert "different game" in str(guest.error)
    assert host.launch.recording.steps == guest.launch.recording.steps == 0


def test_other_assets_are_named_and_other_line_ends_pass(rooms, tmp_path):
    def build(folder, text):
        (tmp_path / folder).mkdir(exist_ok=True)
        (tmp_path / folder / "cave.txt").write_bytes(text)
        return hv.Scene(assets=tmp_path / folder)

    for text, error in ((b"..#\r\n", "None"), (b"###\n", "different code or assets: cave.txt")):
        room = rooms()
        room.add(partial(build, "a", b"..#\n"))
        guest = room.add(partial(build, "b", text))
        room.run(30, errors=True)
        assert error in str(guest.error)


@pytest.mark.parametrize("seat", [0, 1, 2])
def test_the_rest_play_on_when_one_drops_and_they_can_come_back(rooms, seat):
    room = rooms(3)
    peers = gather(room, 700, **MILD)
    room.peers.remove(gone := peers.pop(seat))
    room.network.links[seat].close()  # With input on its way to one, and lost to the other.
    room.run(120)
    assert events(peers[0]) == events(peers[1]) == [("left", seat)]
    stood = places(peers[0])[seat]
    room.run(30)
    assert places(peers[1])[seat] == stood

    peers.append(room.add(partial(race, 3), masher(7), 700, **MILD))
    room.run(900)
    assert len({(peer.running, peer.scene.stack.state_hash(), peer.replay) for peer in peers}) == 1
    assert events(peers[2]) == [("left", seat), ("back", seat)]
    assert places(peers[0])[seat] != stood
    gone.play.party = None
    gone.quit()


@pytest.mark.parametrize("seat", [0, 2])
def test_a_silent_player_is_dropped(rooms, seat):
    room = rooms(3)
    peers = gather(room, **MILD)
    silent = peers.pop(seat)
    room.run(2 * PATIENCE + 200, frozen=[silent])
    assert events(peers[0]) == events(peers[1]) == [("left", seat)]
    room.run(60, errors=True)
    assert "join again" in str(silent.error)


def test_guests_with_a_direct_path_play_on_when_the_host_takes_its_relay_away(rooms):
    room = rooms(3)
    room.network.url = "ws://relay.invalid"
    host, *guests = gather(room, 400, **MILD)
    host.quit()
    room.run(700)
    assert events(guests[0]) == events(guests[1]) == [("left", 0)]
    assert len({(peer.running, peer.scene.stack.state_hash()) for peer in guests}) == 1


def test_leaving_and_coming_back_does_not_renew_the_patience(room):
    host, guest = gather(room)
    for _ in range(2):
        room.run(PATIENCE * 7 // 10, frozen=[guest], errors=True)
        guest.quit()
        guest = room.add(race)
        while not guest.match.is_playing:
            room.run(1, errors=True)
    assert host.match.timeouts[1] == 1


def test_one_who_trickles_input_is_dropped_too(room):
    host, guest = gather(room)
    for _ in range(3 * PATIENCE // 30):
        room.run(29, frozen=[guest], errors=True)
        room.run(1, errors=True)
    assert events(host) == [("left", 1)]


def test_a_player_cannot_speak_for_another_or_run_far_ahead(rooms):
    room = rooms(3)
    host, honest, liar = (room.add(partial(race, 3)) for _ in range(3))
    room.run(60)
    press, first = b"".join(pack(("d", 1))), host.match.timeline.confirmed + 20
    forged = Run(first, 1, bytes((0, len(press))) + press)
    for seat in (0, 1):
        send = partial(liar.play.party.transport.send, seat, reliable=True)
        send(messages.encode(Roster(99, [1, 2], [forged] * 3)))
        for run in (Run(1, 2000, bytes((200, 1)) + LEFT), Run(1, 2000, b"")):
            send(messages.encode(Inputs(liar.match.epoch, 0, 0, 0, 0, (0, b""), run)))
    room.run(1, frozen=[liar])
    assert host.match.timeline.known[2] <= host.match.timeline.confirmed + WINDOW
    room.run(60)
    assert (places(host), places(honest), events(honest)) == ([0] * 3, [0] * 3, [])


def test_a_spectator_can_neither_play_nor_stop_the_game(room):
    host, _ = room.add(race), room.add(race)
    watcher = room.add(race, masher(1))
    room.run(60)
    for message in (
        DigestRequest(()),
        Fetch(host.match.timeline.confirmed, True),
        Roster(9, [], []),
    ):
        watcher.play.party.send(0, message)
    room.run(120)
    assert host.match.step > 150
    assert (places(host), events(host), host.play.stalls) == ([0, 0], [], 0)


@pytest.mark.parametrize("seed", range(6))
def test_damaged_messages_raise_nothing_but_a_report(rooms, seed):
    """All that the host, a player or a spectator sends is sent again with bytes changed."""
    room, chance = rooms(3), random.Random(seed)
    peers = [room.add(partial(race, 3), masher(n)) for n in range(4)]
    transport = peers[(0, 1, 3)[seed % 3]].play.party.transport
    send = transport.send

    def garble(seat, data, reliable=False):
        damaged = bytearray(data)
        for _ in range(chance.randint(1, 3)):
            # With a small seed it spares the hash, so that the game lasts.
            damaged[chance.randrange(len(data) if seed > 2 else min(len(data), 9))] = chance.choice(
                (0, 1, 2, 3, 127, chance.randrange(256))
            )
        send(seat, data, reliable=reliable)
        send(seat, bytes(damaged), reliable=reliable)

    transport.send = garble
    room.run(400, errors=True)
    assert all(it.error is None or isinstance(it.error, hv.HyperViewError) for it in peers)
    assert all(len(getattr(it.play.stepper, "played", ())) < 200 for it in peers)


def test_an_error_in_a_mispredicted_step_is_no_error(room):
    def build():
        scene = race()
        scene.add_system(lambda _: 1 / (scene.get(2, hv.Gob).x != 25))
        return scene

    host, guest = room.add(build), room.add(build, lag_seconds=0.3)
    room.run(90)
    guest.keys.press("d")
    while places(guest)[1] < 22:
        room.run(1)
    guest.keys.release("d")
    room.run(60)
    assert places(host) == places(guest)
    guest.keys.press("d")
    room.run(60, errors=True)
    assert type(host.error) is type(guest.error) is ZeroDivisionError

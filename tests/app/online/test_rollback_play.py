from functools import partial

import pytest
from online_games import ROUGH, Notes, jumps, masher, places, race

import ecs_hyperview as hv
from ecs_hyperview.demos import emberdeep


def pair(room, build=race, **impairment):
    peers = room.add(build), room.add(build, **impairment)
    room.run(60)
    return peers


def test_each_plays_with_player_zeros_keys_and_is_seen_as_their_own_player(room):
    host, guest = pair(room, **ROUGH)
    host.keys.press("a")
    guest.keys.press("d")
    guest.keys.press("left")  # Player 1's on a sofa.
    room.run(30)
    for peer, key in ((host, "a"), (guest, "d")):
        peer.keys.release(key)
    room.run(60)
    assert places(host) == places(guest) == pytest.approx([-30, 30], abs=3)


def test_ones_own_input_shows_within_two_steps(room):
    _, guest = pair(room, lag_seconds=0.15)
    before = guest.scene.steps
    guest.keys.tap("space")
    while jumps(guest) == [0, 0]:
        room.run(1)
    assert guest.scene.steps - before <= 2


@pytest.mark.parametrize("players", [2, 3, 8])
def test_players_and_a_spectator_end_with_one_state_and_one_replay(rooms, players):
    room, build = rooms(players), partial(race, players)
    rough = ROUGH | {"lag_seconds": 0.07}
    peers = [room.add(build, masher(n), 200, **rough) for n in range(players + 1)]
    room.run(600)
    assert not any(peer.running for peer in peers)
    assert len({(peer.scene.stack.state_hash(), peer.replay) for peer in peers}) == 1
    assert peers[0].scene.steps == 200
    assert all(places(peers[0]))


def test_a_clock_that_runs_fast_is_held_to_the_others(room):
    host, guest = pair(room, lag_seconds=0.1)
    for _ in range(600):
        room.run(1, frozen=[guest])
        guest.tick(1.04 / 60)
    assert abs(host.match.step - guest.match.step) <= 3
    assert guest.play.stalls == 0


def test_a_rebound_key_and_a_foreign_layout_stay_on_their_machine(room):
    def build():
        scene = race()
        scene.input.bind(jump="ctrl+z")
        scene.every(0.1, lambda: scene.resource(Notes).events.append(scene.input.label("right")))
        return scene

    host, guest = pair(room, build)
    guest.keys.devices.send(("layout", {"y": "Z", "z": "Y", "d": "E"}))
    guest.keys.rebind("right", "l")
    for key in ("d", "lctrl", "y"):
        guest.keys.press(key)
    room.run(20)
    assert (places(host), jumps(host)) == ([0, 0], [0, 1])
    guest.keys.press("l")
    room.run(20)
    assert places(host)[1] > 10
    assert set(guest.scene.resource(Notes).events) == {"D"}


def test_rigid_bodies_stay_in_step(room):
    def build():
        scene = race()
        scene.gravity = (0, 0.3)
        scene.spawn(hv.Gob(hv.box(800, 20), 400, 500), hv.RigidBody(kind=hv.BodyKind.STATIC))

        @scene.on_press("jump")
        def drop():
            scene.spawn(hv.Gob(hv.box(20, 20), 400 + scene.steps % 7, 400), hv.RigidBody())

        return scene

    peers = [room.add(build, masher(1), 300), room.add(build, masher(2), 300, **ROUGH)]
    room.run(900)
    assert len(peers[0].scene.bodies) > 3
    assert len({(peer.running, peer.scene.stack.state_hash()) for peer in peers}) == 1


@pytest.mark.slow
def test_emberdeep_with_its_menus_dialogue_rooms_and_terrain(room):
    peers = [room.add(emberdeep.build, emberdeep.pilot, 700, **it) for it in ({}, ROUGH)]
    room.run(1200)
    assert peers[0].scene.find_resource(emberdeep.parts.Cave)
    assert len({(peer.running, peer.scene.stack.state_hash(), peer.replay) for peer in peers}) == 1

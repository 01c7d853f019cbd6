"""Small games for the tests of online play."""

import random
from dataclasses import dataclass, field

import ecs_hyperview as hv

ROUGH = {"lag_seconds": 0.15, "jitter_seconds": 0.03, "loss": 0.05}


@dataclass
class Runner:
    player: int
    jumps: int = 0


@dataclass
class Notes:
    events: list = field(default_factory=list)


def race(players=2):
    """Each player's Gob goes a pixel a step, left or right."""
    scene = hv.Scene()
    scene.input.bind(left="a", right="d", jump="space")
    scene.input.player(1).bind(left="left", right="right", jump="enter")
    notes = scene.add_resource(Notes())
    for player in range(players):
        scene.spawn(hv.Gob(hv.box(10, 10), 0, 20 * player), Runner(player))
    scene.on(hv.PlayerLeft, lambda it: notes.events.append(("left", it.player)))
    scene.on(hv.PlayerReturned, lambda it: notes.events.append(("back", it.player)))

    @scene.add_system
    def move(world):
        for _, gob, runner in world.query(hv.Gob, Runner):
            keys = scene.input.player(runner.player)
            gob.x += keys.axis("left", "right")
            runner.jumps += keys.pressed("jump")

    return scene


def masher(seed):
    """A pilot that plays by chance, with player 0's actions."""
    chance = random.Random(seed)

    def pilot(scene):
        @scene.add_system
        def mash(_):
            if (actions := list(scene.input.bindings)) and chance.random() < 0.15:
                scene.input.hold(chance.choice(actions), chance.random() < 0.5)

    return pilot


def places(peer):
    return [gob.x for _, gob, _ in peer.scene.query(hv.Gob, Runner)]


def jumps(peer):
    return [runner.jumps for _, runner in peer.scene.query(Runner)]

"""Two archers duel over five rounds, on one sofa or online. Its only network code is the lobby.

Play it with `hyperview demo versus`. One has A, D, W and Space, and one the arrows and Right Shift.
"""

from functools import partial

import ecs_hyperview as hv
from ecs_hyperview import ui
from ecs_hyperview.demos.versus.arena import KINDS, Archer, Arrow, Duel, build_round, screen

__all__ = ["build", "pilot"]


def build(seed: int = 0) -> hv.Scene:
    """The choice of characters."""
    scene = screen(seed)
    duel = scene.stack.add_resource(Duel(seed))
    scene.label("Versus", 400, 80, size=64, anchor=(0.5, 0.5), color="#efe6c4")
    for player in range(2):
        add_chooser(scene, duel, player)
    online = ui.button("Play online (O)", partial(ui.lobby, scene, build))
    ui.hud(scene, online, anchor=(0.5, 0.95), visible=not hv.net.player_count())
    scene.on_press("o", partial(ui.lobby, scene, build))
    return scene


def add_chooser(scene: hv.Scene, duel: Duel, player: int) -> None:
    portrait = hv.Gob(duel.chosen[player], 200 + 400 * player, 220, scale=3, flip_x=bool(player))
    scene.spawn(portrait)

    def choose(name: str) -> None:
        duel.chosen[player] = portrait.image = name
        scene.audio.play(hv.sfx("blip", 1))

    def ready() -> None:
        scene.audio.play(hv.sfx("power_up", 2))
        if ui.find(scene, "chooser") is None:
            scene.stack.replace(build_round(duel, celebrate), transition=hv.fade(0.4))

    ui.menu(
        scene,
        ui.choice(f"P{player + 1}", KINDS, duel.chosen[player], on_change=choose),
        ui.label(lambda: KINDS[duel.chosen[player]].gift),
        ui.button("Ready", ready, closes=True, name=f"ready {player}"),
        player=player,
        anchor=(0.1 + 0.8 * player, 0.68),
        width=300,
        name="chooser",
    )


def celebrate(scene: hv.Scene, winner: int) -> None:
    duel = scene.resource(Duel)

    def again() -> None:
        duel.wins = [0, 0]
        scene.stack.replace(build_round(duel, celebrate), transition=hv.fade(0.4))

    scene.audio.play(hv.sfx("power_up", 5))
    ui.menu(
        scene,
        ui.heading(f"{duel.chosen[winner]} wins"),
        ui.button("Rematch", again, name="rematch"),
        ui.button("Options", partial(ui.options, scene)),
        ui.button("Quit", scene.stop),
    )


def pilot(scene: hv.Scene) -> None:
    """Both get ready. Then each hunts the other, and picks arrows up when it has none."""

    @scene.add_system
    def play(_world: hv.World) -> None:
        for player in range(2):
            if ui.find(scene, f"ready {player}") and scene.steps % 30 in (10, 25):
                scene.input.player(player).tap("down" if scene.steps % 30 == 10 else "action")
        archers = {archer.player: (gob, archer) for _, gob, archer in scene.query(hv.Gob, Archer)}
        for player, (gob, archer) in archers.items() if len(archers) == 2 else ():
            keys, (other, _) = scene.input.player(player), archers[1 - player]
            lying = [it for _, it, arrow in scene.query(hv.Gob, Arrow) if not arrow.flying]
            goals = lying if lying and not archer.arrows else [other]
            goal = min(goals, key=lambda it: abs(it.x - gob.x) + 2 * abs(it.y - gob.y))
            is_below = goal.y > gob.y + 40 and abs(goal.x - gob.x) < 200
            keys.steer("left", "right", archer.facing if is_below else (goal.x - gob.x) / 30)
            beat = scene.steps + 23 * player
            keys.hold("up", beat % 50 < 25 and (goal.y < gob.y - 40 or beat % 200 < 25))
            is_near = abs(other.y - gob.y) < 30 and abs(other.x - gob.x) < 260 - 60 * player
            keys.hold("action", is_near and beat % 24 < 12)

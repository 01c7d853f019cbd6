"""The screens round the play: title, pause, shop and ending."""

from functools import partial
from typing import Any

import ecs_hyperview as hv
from ecs_hyperview import tr, ui
from ecs_hyperview.demos.emberdeep import foes, parts, story
from ecs_hyperview.demos.emberdeep.parts import NAME, Cave, Run

SLOTS = partial(hv.SaveSlots, NAME, count=3)


def screen() -> hv.Scene:
    scene = hv.Scene(parts.SIZE, assets=parts.ART, title=NAME)
    parts.bind_controls(scene, players=2)  # So that the options offer both players' keys.
    return scene


def village(warm: bool) -> hv.Scene:
    scene = screen()
    scene.spawn(hv.Gob("village.png", 480, 300, z=-2))
    snow = hv.Emitter(70, radius=600, direction=1.8, spread=0.5, speed=(0.4, 1), size=(5, 3))
    snow.life_seconds = (3, 6)
    scene.spawn(hv.Gob(None, 480, 200), snow)
    scene.audio.play_music("village.ogg", volume=0.7)
    if warm:
        scene.tween(scene.spawn(hv.Gob("windows.png", 480, 300, opacity=0)), 3, opacity=1)
        scene.tween(scene.add_resource(hv.Lighting((150, 150, 170))), 3, ambient=(235, 225, 225))
        sparks = hv.Emitter(50, direction=-1.57, spread=0.9, colors=parts.FIRE, additive=True)
        fire = hv.Gob(None, 480, 458, scale=2.6), parts.loop(scene, "ember", (28, 34), 0.1)
        scene.spawn(
            *fire, sparks, hv.Light(380, color="orange", intensity=0.45), hv.Material(lit=False)
        )
    return scene


def title(scene: hv.Scene) -> hv.Scene:
    def start(players: int) -> None:
        run, rooms = scene.resource(Run), scene.resource(hv.Rooms)
        vars(run).update(vars(Run(run.seed, players)))
        rooms.forget()
        rooms.enter(story.CHAPTERS[0].name, transition=parts.FADE)

    def go_online() -> None:
        from ecs_hyperview.demos.emberdeep import build  # Which is built on this module.

        ui.lobby(scene, build)

    slots, is_alone = SLOTS(), not hv.net.player_count()
    resume = partial(ui.slots, scene, slots, partial(slots.load, scene))
    menu = [
        ui.button(tr("One player"), partial(start, 1), visible=is_alone),
        ui.button(tr("Two players"), partial(start, 2)),
        ui.button(tr("Continue"), resume, enabled=slots.latest() is not None),
        ui.button(tr("Online"), go_online, visible=is_alone),
        ui.button(tr("Options"), partial(options, scene)),
        ui.button(tr("Quit"), scene.stop),
    ]
    front = ui.menu(scene, ui.column(*menu, width=230), anchor=(0.5, 0.7))
    logo = scene.label(NAME, 480, 92, size=92, anchor=(0.5, 0.5), color="#ffb347", stroke=5)
    for player, (x, name) in enumerate(((230, "Pip"), (730, "Moss"))):
        hint = partial(controls, scene, player, name)
        label = scene.label(hint, x, 590, size=16, anchor=(0.5, 1), color="#241c38")
        scene.add(label, hv.Parent(logo, x=x - 480, y=498, visible=True))

    @scene.add_system
    def make_way(_: hv.World) -> None:
        scene.get(logo, hv.Gob).visible = ui.active(scene) == front

    return scene


def controls(scene: hv.Scene, player: int, name: str) -> hv.Phrase:
    key = scene.input.player(player).label
    keys: dict[str, Any] = {
        it: tr(key(it)) for it in ("up", "left", "down", "right", "fire", "bomb")
    }
    return tr(
        "{name}:  walk {up} {left} {down} {right},  shoot [{fire}],  bomb [{bomb}]",
        name=name,
        **keys,
    )


def options(scene: hv.Scene) -> None:
    ui.options(scene, ui.toggle(tr("Screen shake"), True, name="shake"))


def pause(game: hv.Scene) -> None:
    scene, slots = screen(), SLOTS()

    def save(number: int) -> None:
        slots.save(scene, number, story.CHAPTERS[game.resource(Cave).number].name)
        heading.label = tr("Saved in slot {number}", number=number)

    game.stack.push(scene, overlay=True)
    for control in ("p", "pad_start"):
        scene.on_press(control, scene.stack.pop)
    ui.menu(
        scene,
        heading := ui.heading(tr("Paused")),
        ui.back(tr("Resume"), scene.stack.pop),
        ui.button(tr("Save"), partial(ui.slots, scene, slots, save, saving=True)),
        ui.button(tr("Options"), partial(options, scene)),
        ui.button(tr("Quit to title"), partial(leave, scene)),
    )


def shop(game: hv.Scene) -> None:
    scene, run, below = screen(), game.resource(Run), game.resource(Cave).number + 1

    def price(ware: hv.Phrase) -> int:
        return story.WARES[ware][1] * (1 + run.bought.count(str(ware)))

    def buy(ware: hv.Phrase) -> None:
        run.gems -= price(ware)
        run.bought.append(str(ware))
        parts.sound(scene, "ember")
        restock()

    def restock() -> None:
        for ware, button in shelf.items():
            sold_out = run.bought.count(str(ware)) == 2
            cost = tr("sold out") if sold_out else tr("{n} gem", "{n} gems", n=price(ware))
            button.label = hv.rich("{ware}: {cost}", ware=ware, cost=cost)
            button.enabled = not sold_out and price(ware) <= run.gems

    game.stack.push(scene, overlay=True)
    shelf = {
        ware: ui.button(ware, partial(buy, ware), detail=use)
        for ware, (use, _) in story.WARES.items()
    }
    restock()

    def purse() -> hv.Phrase:
        gems = tr("{n} gem", "{n} gems", n=run.gems)
        return tr("I've sent the basket down, dear.\nYou have {gems}.", gems=gems)

    offer = ui.label(purse)
    onward = partial(
        game.resource(hv.Rooms).enter, story.CHAPTERS[below].name, transition=parts.FADE
    )
    gran, wares = ui.row(ui.picture("gran_face.png"), offer), ui.grid(*shelf.values(), columns=2)
    ui.menu(scene, gran, wares, ui.button(tr("Go down"), onward), on_back=partial(pause, game))


def ending(run: Run, seconds: float) -> hv.Scene:
    scene = village(warm=True)
    guests = [("pip", (44, 48), 400), ("moss", (44, 48), 356)][: run.players]
    for name, size, x in (*guests, ("queen", foes.QUEEN_FRAME, 566)):
        gob = hv.Gob(None, x, 525, scale=0.4 if name == "queen" else 1.2)
        scene.spawn(gob, parts.loop(scene, name, size, 0.3))

    @scene.register
    def sum_up() -> None:
        minutes = f"{int(seconds // 60)}:{int(seconds % 60):02}"
        tally = tr(
            "Time {time}     Pests {kills}     Rescues {faints}",
            time=minutes,
            kills=run.kills,
            faints=run.faints,
        )
        again = ui.button(tr("Back to title"), partial(leave, scene), name="again")
        ui.menu(scene, ui.heading(tr("The End")), ui.label(tally), again, anchor=(0.5, 0.25))

    lines = story.tell(scene, story.ENDING, anchor=(0.5, 0))
    talk = hv.sequence(scene, hv.Wait(2.5), lines, hv.Call(sum_up))
    scene.on_press("escape", partial(hv.skip, scene, talk))
    return scene


def leave(scene: hv.Scene) -> None:
    scene.stack.reset(title(village(warm=False)), transition=parts.FADE)

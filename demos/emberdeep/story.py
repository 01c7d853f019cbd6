"""What is said, and what Gran sells. A word in braces stands for that action's key."""

from typing import NamedTuple

import ecs_hyperview as hv

Lines = tuple[tuple[str, str], ...]


class Chapter(NamedTuple):
    name: str
    ambient: tuple[int, int, int]
    glow: str
    lines: Lines


CHAPTERS = (
    Chapter("The Old Diggings", (58, 50, 72), "#5fe0ff", (
        ("Gran", "Something came up in the night and took the Great Ember. No Ember, no hearth. "
                 "No hearth, no tea."),
        ("Pip", "It dropped sparks all the way down! They've got crystal growing round them."),
        ("Gran", "Then crack them out. Walk into the earth to drill it. Hold {fire} to shoot, "
                 "and throw a bomb with {bomb}."),
    )),
    Chapter("The Whispering Damp", (36, 52, 66), "#b0ff70", (
        ("Pip", "Gran, the toadstools are looking at me."),
        ("Gran", "They spit, dear. Keep some earth between you. And if you hear chewing, "
                 "that's a grub, and it doesn't need a door."),
    )),
    Chapter("The Red Warrens", (60, 38, 52), "#ff8ad0", (
        ("Pip", "It's getting warmer. And there are a lot more legs."),
        ("Gran", "Break the nests first. If they crowd you, dig a narrow tunnel and make them "
                 "queue. Manners cost nothing."),
    )),
    Chapter("The Geode", (56, 46, 88), "#c58cff", (
        ("Queen", "A thousand winters I have shivered down here. Now I am WARM, little mole, "
                  "and I mean to stay so."),
        ("Pip", "You could have asked!"),
        ("Queen", "A queen does not ASK."),
    )),
)  # fmt: skip
FAINTED: Lines = (("Gran", "Up you come, on the rope. Half your gems fell out. Try again, dear."),)
BEATEN: Lines = (
    ("Queen", "Take it, then. I had forgotten how dark it is."),
    ("Pip", "It's a big fire, you know. There's room round it for one more."),
)
ENDING: Lines = (
    ("Gran", "There. Every window lit, and the kettle on. And who is this, with all the knees?"),
    ("Queen", "May I... might I... sit by your fire? Please?"),
    ("Gran", "Wipe your feet. All six."),
)
WARES = {
    "Forked spark": ("One more spark in every shot", 30),
    "Quick trigger": ("Shoot sooner", 20),
    "Thick coat": ("One more heart", 15),
    "Best powder": ("Bigger bombs, more often", 15),
}
"""What each does, and its price. A second costs double, and there is no third."""


def tell(scene: hv.Scene, lines: Lines, anchor: tuple[float, float] = (0.5, 1)) -> hv.Steps:
    keys = {action: scene.input.label(action) for action in ("fire", "bomb")}
    return [
        hv.ui.say(
            scene,
            text.format(**keys),
            speaker=who,
            portrait=f"{who.lower()}_face.png",
            anchor=anchor,
        )
        for who, text in lines
    ]

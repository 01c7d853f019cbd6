"""What is said, and what Gran sells. A word in braces stands for that action's key."""

from typing import NamedTuple

import ecs_hyperview as hv
from ecs_hyperview import tr

Lines = tuple[tuple[str, hv.Phrase], ...]
SPEAKERS = {"Gran": tr("Gran"), "Pip": tr("Pip"), "Queen": tr("Queen")}


class Chapter(NamedTuple):
    title: hv.Phrase
    ambient: tuple[int, int, int]
    glow: str
    lines: Lines

    @property
    def name(self) -> str:
        return str(self.title)


CHAPTERS = (
    Chapter(tr("The Old Diggings"), (58, 50, 72), "#5fe0ff", (
        ("Gran", tr("Something came up in the night and took the Great Ember. No Ember, no hearth. "
                    "No hearth, no tea.")),
        ("Pip", tr("It dropped sparks all the way down! They've got crystal growing round them.")),
        ("Gran", tr("Then crack them out. Walk into the earth to drill it. Hold {fire} to shoot, "
                    "and throw a bomb with {bomb}.")),
    )),
    Chapter(tr("The Whispering Damp"), (36, 52, 66), "#b0ff70", (
        ("Pip", tr("Gran, the toadstools are looking at me.")),
        ("Gran", tr("They spit, dear. Keep some earth between you. And if you hear chewing, "
                    "that's a grub, and it doesn't need a door.")),
    )),
    Chapter(tr("The Red Warrens"), (60, 38, 52), "#ff8ad0", (
        ("Pip", tr("It's getting warmer. And there are a lot more legs.")),
        ("Gran", tr("Break the nests first. If they crowd you, dig a narrow tunnel and make them "
                    "queue. Manners cost nothing.")),
    )),
    Chapter(tr("The Geode"), (56, 46, 88), "#c58cff", (
        ("Queen", tr("A thousand winters I have shivered down here. Now I am WARM, little mole, "
                     "and I mean to stay so.")),
        ("Pip", tr("You could have asked!")),
        ("Queen", tr("A queen does not ASK.")),
    )),
)  # fmt: skip
FAINTED: Lines = (
    ("Gran", tr("Up you come, on the rope. Half your gems fell out. Try again, dear.")),
)
BEATEN: Lines = (
    ("Queen", tr("Take it, then. I had forgotten how dark it is.")),
    ("Pip", tr("It's a big fire, you know. There's room round it for one more.")),
)
ENDING: Lines = (
    (
        "Gran",
        tr("There. Every window lit, and the kettle on. And who is this, with all the knees?"),
    ),
    ("Queen", tr("May I... might I... sit by your fire? Please?")),
    ("Gran", tr("Wipe your feet. All six.")),
)
WARES: dict[hv.Phrase, tuple[hv.Phrase, int]] = {
    tr("Forked spark"): (tr("One more spark in every shot"), 30),
    tr("Quick trigger"): (tr("Shoot sooner"), 20),
    tr("Thick coat"): (tr("One more heart"), 15),
    tr("Best powder"): (tr("Bigger bombs, more often"), 15),
}
"""What each does, and its price. A second costs double, and there is no third."""


def tell(scene: hv.Scene, lines: Lines, anchor: tuple[float, float] = (0.5, 1)) -> hv.Steps:
    keys = {action: tr(scene.input.label(action)) for action in ("fire", "bomb")}
    return [
        hv.ui.say(
            scene,
            hv.rich(text, **keys),
            speaker=SPEAKERS[who],
            portrait=f"{who.lower()}_face.png",
            anchor=anchor,
        )
        for who, text in lines
    ]

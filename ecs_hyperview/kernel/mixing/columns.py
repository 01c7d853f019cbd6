"""The numbers that the mixer has for each voice.

A voice reads its samples round and round, so a loop and a stream's ring buffer are one case.

| Column | Meaning |
|---|---|
| STEP | Samples of the voice for each one mixed; 0 in a free row |
| END | The place at which it falls silent |
| LEFT, RIGHT | The gains that it should have |
| FADE_TO, FADE_STEP | The volume that it should have, and how much nearer each sample gets |
| PLACE, NOW_LEFT, NOW_RIGHT, FADE | The present values, which only mixing changes |
"""

STEP, END, LEFT, RIGHT, FADE_TO, FADE_STEP, PLACE, NOW_LEFT, NOW_RIGHT, FADE, COLUMNS = range(11)
ROWS = 64
RATE = 48_000
"""Samples a second that are mixed."""
SLEW = 1 / 240
"""The most that a gain changes in a sample. It takes 5 ms, since a jump would click."""

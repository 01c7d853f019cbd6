"""Draws and synthesises Emberdeep's art: python scripts/art/draw_emberdeep.py"""

import emberdeep
import emberdeep_caves
import emberdeep_sounds
from draw import write

if __name__ == "__main__":
    write(emberdeep_caves.PLANS, emberdeep, emberdeep_caves, emberdeep_sounds)

"""Plays Emberdeep as its players get it, with no overlay or time controls."""

from ecs_hyperview.demos.emberdeep import build, pilot

if __name__ == "__main__":
    build().run(pilot=pilot, tools=False)

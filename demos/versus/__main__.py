"""Plays the duel as its players get it."""

from ecs_hyperview.demos.versus import build, pilot

if __name__ == "__main__":
    build().run(pilot=pilot)

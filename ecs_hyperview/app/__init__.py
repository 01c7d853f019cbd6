"""A running game: the Scene, the stack of scenes, the loop and replays."""

from ecs_hyperview.app import game_files
from ecs_hyperview.backends import route_files

route_files(game_files)

import pytest
from online_room import Room


@pytest.fixture
def rooms():
    opened = []

    def open_room(players=2):
        opened.append(Room(players))
        return opened[-1]

    yield open_room
    for room in opened:
        room.close()


@pytest.fixture
def room(rooms):
    return rooms()

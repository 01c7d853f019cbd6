from online_games import ROUGH
from online_room import Room

import ecs_hyperview as hv
from ecs_hyperview.demos import versus
from ecs_hyperview.demos.versus.arena import ROUNDS_TO_WIN, Archer, Duel


def test_the_pilots_play_until_one_has_won_three_rounds():
    stack = versus.build().stack
    stack.use(versus.pilot)
    for _ in range(100):
        if not hv.ui.find(stack.top, "rematch"):
            stack.step(60)
    assert max(stack.top.resource(Duel).wins) == ROUNDS_TO_WIN


def test_online_each_chooses_their_own_character_with_the_same_keys():
    room = Room()
    host, guest = room.add(versus.build), room.add(versus.build, **ROUGH)
    room.run(60)
    for peer, keys in ((guest, "d s space"), (host, "d s space")):
        for key in keys.split():
            peer.keys.tap(key)
            room.run(3)
    room.run(60)
    for peer in (host, guest):
        assert peer.scene.resource(Duel).chosen == ["Flint", "Wren"]
        assert [archer.arrows for _, archer in peer.scene.query(Archer)] == [5, 3]
    room.close()

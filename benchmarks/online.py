"""What online play costs: python benchmarks/online.py [MINUTES]

It times a rollback of two-player Emberdeep. Then two pilots play the versus demo for so many
simulated minutes, on a network in memory with a 150 ms round trip, 30 ms of jitter and 5% loss.
"""

import statistics
import sys
import time
from pathlib import Path
from typing import Any
from unittest import mock

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))

from online_games import ROUGH
from online_room import Room

import ecs_hyperview as hv
from ecs_hyperview.demos import emberdeep, versus

ROLLED_BACK = 8
HEADER_BYTES = 93
"""IPv4, UDP, DTLS and SCTP, in each packet of a data channel."""


def time_rollbacks() -> None:
    room, timing, timings = Room(), [False], []

    def pilot(scene: hv.Scene) -> None:
        """A person's input costs nothing, so the pilot sits out what is timed."""
        systems: list[Any] = []
        with mock.patch.object(scene, "add_system", systems.append):
            emberdeep.pilot(scene)
        scene.add_system(lambda world: timing[0] or systems[0](world))

    host, _ = (room.add(emberdeep.build, pilot, lag_seconds=0.15) for _ in range(2))
    room.run(400)
    for _ in range(40):
        room.run(10)
        if host.match.step - host.play.stepper.settled >= ROLLED_BACK:
            host.match.timeline.changed = host.match.step - ROLLED_BACK + 1
            timing[0], start = True, time.process_time()
            host.play.stepper.correct(drawn=True)
            timing[0] = False
            timings.append(1000 * (time.process_time() - start))
    room.close()
    print(f"Rolling back {ROLLED_BACK} steps of Emberdeep: {statistics.median(timings):.1f} ms")


def play(minutes: float) -> None:
    room, steps = Room(), round(minutes * 3600)
    networks: list[dict[str, Any]] = [{}, ROUGH]
    peers = [room.add(versus.build, versus.pilot, steps, **it) for it in networks]
    transport = peers[1].play.party.transport
    send = transport.send
    packets: list[int] = []

    def counted(seat: int, data: bytes, **how: Any) -> None:
        packets.append(len(data))
        send(seat, data, **how)

    transport.send = counted
    room.run(2 * steps + 600)
    is_equal = len({(peer.scene.stack.state_hash(), peer.replay) for peer in peers}) == 1
    stalls = max(peer.play.stalls / peer.play.frames for peer in peers)
    rate = sum(packets) / room.network.now
    print(f"{peers[0].match.step} steps: hashes {'equal' if is_equal else 'DIFFER'}")
    print(f"Stalled in {stalls:.2%} of frames")
    print(
        f"Sent {rate / 1000:.2f} kB a second, "
        f"or {(rate + HEADER_BYTES * len(packets) / room.network.now) / 1000:.2f} with headers"
    )


if __name__ == "__main__":
    time_rollbacks()
    play(float(sys.argv[1]) if len(sys.argv) > 1 else 10)

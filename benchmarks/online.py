"""What online play costs: python benchmarks/online.py [MINUTES]

It times a rollback of two-player Emberdeep. Then two pilots play the versus demo for so many
simulated minutes, on a network in memory with a 150 ms round trip, 30 ms of jitter and 5% loss.
"""

import statistics
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))

from online_games import ROUGH
from online_room import Room

from ecs_hyperview.demos import emberdeep, versus

ROLLED_BACK = 8
HEADER_BYTES = 93
"""IPv4, UDP, DTLS and SCTP, in each packet of a data channel."""


def time_rollbacks() -> None:
    room = Room()
    host, _ = (room.add(emberdeep.build, emberdeep.pilot, lag_seconds=0.1) for _ in range(2))
    stepper, timings = None, []
    room.run(600)
    for _ in range(100):
        room.run(10)
        stepper, scene = host.play.stepper, host.scene
        if host.match.step - stepper.settled < ROLLED_BACK:
            continue
        # A person's input costs nothing, so the pilot sits this out.
        scene.unuse(emberdeep.pilot)
        host.match.timeline.changed = host.match.step - ROLLED_BACK + 1
        start = time.process_time()
        stepper.correct(drawn=True)
        timings.append(1000 * (time.process_time() - start))
        scene.use(emberdeep.pilot)
    room.close()
    timings.sort()
    print(
        f"Rolling back {ROLLED_BACK} steps: median {statistics.median(timings):.1f} ms,"
        f" 90th percentile {timings[len(timings) * 9 // 10]:.1f} ms, of {len(timings)}"
    )


def play(minutes: float) -> None:
    room, steps = Room(), round(minutes * 3600)
    peers = [room.add(versus.build, versus.pilot, steps, **it) for it in ({}, ROUGH)]
    transport, packets = peers[1].play.party.transport, []
    send = transport.send
    transport.send = lambda seat, data, **how: (packets.append(len(data)), send(seat, data, **how))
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

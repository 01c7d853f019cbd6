"""The share of one core that a relay needs for rooms of two, at 60 messages a second each way.

python benchmarks/relay.py [ROOMS] [SECONDS]

It runs on loopback, and needs Linux and the extra `net`.
"""

import os
import resource
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from websockets.client import ClientProtocol
from websockets.frames import Frame
from websockets.uri import parse_uri

PAYLOAD = bytes(30)
RELAYED_BYTES = 2 + 2 + len(PAYLOAD)


class Player:
    """Sends a frame that was made once, so that the load costs less than the relay."""

    def __init__(self, url: str, request: bytes) -> None:
        uri = parse_uri(url)
        self.protocol, self.socket = (
            ClientProtocol(uri),
            socket.create_connection((uri.host, uri.port)),
        )
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.protocol.send_request(self.protocol.connect())
        self.exchange()
        self.protocol.send_binary(request)
        seated = self.exchange()
        assert isinstance(seated, Frame)
        self.secret = bytes(seated.data[4:20])
        self.protocol.send_binary(bytes((1 - seated.data[2], 0)) + PAYLOAD)
        self.frame = b"".join(self.protocol.data_to_send())
        self.socket.setblocking(False)

    def exchange(self) -> object:
        self.socket.sendall(b"".join(self.protocol.data_to_send()))
        while not (events := self.protocol.events_received()):
            self.protocol.receive_data(self.socket.recv(4096))
        return events[0]

    def drain(self) -> int:
        with suppress(BlockingIOError):
            return len(self.socket.recv(65536))
        return 0


def usage(process: int) -> tuple[float, float]:
    """CPU seconds, and resident megabytes."""
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    seconds = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    return seconds, int(fields[21]) * resource.getpagesize() / 2**20


def main(rooms: int = 500, seconds: int = 5) -> None:
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    command = [sys.executable, "-m", "ecs_hyperview", "relay", "--address", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as relay:
        try:
            assert relay.stdout
            url = relay.stdout.readline().split()[1]
            players = [Player(url, bytes((1, 1, 2))) for _ in range(rooms)]
            players += [Player(url, bytes((1, 2)) + host.secret) for host in players]
            before, start, received = usage(relay.pid)[0], time.monotonic(), 0
            for step in range(60 * seconds):
                time.sleep(max(start + step / 60 - time.monotonic(), 0))
                for player in players:
                    player.socket.send(player.frame)
                received += sum(player.drain() for player in players[step % 30 :: 30])
            took = time.monotonic() - start
            while late := sum(player.drain() for player in players):
                received, took = received + late, time.monotonic() - start
                time.sleep(0.1)
            cpu, megabytes = usage(relay.pid)
        finally:
            relay.kill()
    sent = 60 * seconds * len(players)
    share = min(received / RELAYED_BYTES / sent, 1)
    print(f"{rooms} rooms: {share:.1%} of {sent:,} messages arrived in {took:.1f} s")
    print(f"The relay took {(cpu - before) / seconds:.2f} of a core, and {megabytes:.0f} MB")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

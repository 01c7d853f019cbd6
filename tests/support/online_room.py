"""Whole online games in one process, on a network in memory whose clock the test moves."""

import contextvars
from contextlib import ExitStack

from fake_network import FakeNetwork

import ecs_hyperview as hv
from ecs_hyperview.app.launch import Launch, launched
from ecs_hyperview.app.loop import playing
from ecs_hyperview.app.online.request import NetOptions
from ecs_hyperview.app.replay import encode

FRAME = 1 / 60


class Peer:
    def __init__(self, room, build, pilot, steps, watch, impairment):
        settings = room.network.settings(len(room.peers), **impairment)
        self.launch = Launch(net=NetOptions(settings=settings))
        self.error, self.running = None, True
        self._cleanup, self._context = ExitStack(), contextvars.Context()
        self._context.run(self._start, room, build, pilot, steps, watch)

    def _start(self, room, build, pilot, steps, watch):
        self._cleanup.enter_context(launched(self.launch))
        blank = hv.Scene()
        if room.invitation is None:
            room.invitation = hv.net.host(blank, room.players, build=build)
        else:
            hv.net.join(blank, room.invitation, build=build, watch=watch)
        self.loop = self._cleanup.enter_context(playing(blank, steps=steps, pilot=pilot))
        self.loop.tick(0)
        self.play = self.loop.session.online

    @property
    def scene(self):
        return self.loop.session.layers.top

    @property
    def keys(self):
        """Stands for the window."""
        return self.play.private.keys

    @property
    def match(self):
        return self.play.party.match

    @property
    def replay(self):
        return encode(self.launch.recording)

    def tick(self, seconds=FRAME):
        if self.running:
            self._context.run(self._tick, seconds)

    def _tick(self, seconds):
        try:
            with self._cleanup as cleanup:
                self.running = False
                if self.loop.tick(seconds):
                    self._cleanup, self.running = cleanup.pop_all(), True
        except Exception as error:
            self.error = error

    def quit(self):
        self.launch.closed_by_player = True
        self.tick()


class Room:
    def __init__(self, players=2):
        self.network, self.players = FakeNetwork(), players
        self.peers, self.invitation = [], None

    def add(self, build, pilot=None, steps=10**6, watch=False, **impairment):
        self.peers.append(Peer(self, build, pilot, steps, watch, impairment))
        return self.peers[-1]

    def run(self, frames, frozen=(), errors=False):
        for _ in range(frames):
            self.network.now += FRAME
            for peer in self.peers:
                if peer not in frozen:
                    peer.tick()
                if peer.error and not errors:
                    raise peer.error
            if not any(peer.running for peer in self.peers):
                return

    def close(self):
        for peer in self.peers:
            peer.quit()

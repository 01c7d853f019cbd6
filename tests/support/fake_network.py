"""A network in memory, with a clock that the test moves. The relay on it is the real one."""

import random

from ecs_hyperview.systems.net.transport import TransportSettings


class FakeLink:
    def __init__(self, service):
        self.is_open, self.ended, self.inbox = True, None, []
        self.service, self.far_end = service, FarEnd(self)

    def send(self, data):
        if self.is_open:
            self.service.received(self.far_end, data)

    def receive(self):
        messages, self.inbox = self.inbox, []
        return messages

    def close(self, reason="closed"):
        if self.is_open:
            self.is_open, self.ended = False, reason
            self.service.closed(self.far_end)


class FarEnd:
    def __init__(self, link):
        self.link = link

    def send(self, data):
        self.link.inbox.append(data)

    def close(self, reason):
        self.link.close(reason)


class FakeChannel:
    """Its description is its place in the network's list."""

    is_open, ended, other = False, None, None

    def __init__(self, channels, offer):
        self.channels, self.inbox, self.description = channels, [], f"#{len(channels)}"
        channels.append(self)
        if offer:
            self.accept(offer)

    def accept(self, answer):
        self.other, self.is_open = self.channels[int(answer[1:])], True

    def send(self, data):
        self.other.inbox.append(data)

    receive = FakeLink.receive

    def close(self):
        self.is_open = False


class FakeNetwork:
    url = "ws://127.0.0.1:1"
    """Peers try for a data channel only if this is changed from loopback."""

    def __init__(self):
        self.now, self.links, self.service, self.channels = 0.0, [], None, []

    def settings(self, seed=0, **more):
        chance = random.Random(seed)
        return TransportSettings(network=self, clock=lambda: self.now, chance=chance, **more)

    def serve(self, address, service):
        self.service = service
        return self

    def connect(self, url):
        self.links.append(FakeLink(self.service))
        return self.links[-1]

    def data_channel(self, stun, offer):
        return FakeChannel(self.channels, offer)

    def close(self):
        for link in self.links:
            link.close("the relay has gone")

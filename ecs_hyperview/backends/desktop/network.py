"""The desktop's network. Its libraries are the extra `net`."""

from collections.abc import Sequence
from importlib.util import find_spec

from ecs_hyperview.backends.network import DataChannel, Link, Server, Service
from ecs_hyperview.errors import HyperViewError


class DesktopNetwork:
    def __init__(self) -> None:
        if missing := [it for it in ("websockets", "aiortc", "ifaddr") if not find_spec(it)]:
            raise HyperViewError(
                f"online play needs {missing[0]}; in the checkout, run: pip install '.[net]'"
            )

    def connect(self, url: str) -> Link:
        from ecs_hyperview.backends.desktop.websocket import WebSocketLink

        return WebSocketLink(url)

    def data_channel(self, stun: Sequence[str], offer: str | None) -> DataChannel:
        from ecs_hyperview.backends.desktop.webrtc import RtcChannel

        return RtcChannel(stun, offer)

    def serve(self, address: str | None, service: Service) -> Server:
        from ecs_hyperview.backends.desktop.websocket import WebSocketServer

        return WebSocketServer(address, service)

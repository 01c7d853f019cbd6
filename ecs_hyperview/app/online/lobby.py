"""The ready screen for hosting and joining. It lies in the private scene."""

from typing import TYPE_CHECKING

from ecs_hyperview.app.online import greeting
from ecs_hyperview.app.online.request import LINK_MARK
from ecs_hyperview.backends import backend
from ecs_hyperview.components.rich import TextLike, tr
from ecs_hyperview.errors import HyperViewError
from ecs_hyperview.systems import ui

if TYPE_CHECKING:
    from ecs_hyperview.app.online.play import OnlinePlay

MAX_INVITATION = 500
WIDTH_SHARE = 0.8


class Lobby:
    def __init__(self, play: "OnlinePlay") -> None:
        self._play, self._scene = play, play.private.scene
        self._menu: ui.Widget | None = None
        self._warning = self._typed = ""
        self._width = self._scene.size[0] * WIDTH_SHARE
        self.start_over("")
        if link := backend().page_url().partition(LINK_MARK)[2]:
            self.join(link)

    def start_over(self, warning: str) -> None:
        self.warn(warning)
        # A page cannot take connections, so it needs the game to name a relay.
        can_host = bool(self._play.request.options.relay or not backend().page_url())
        field = ui.text_field(
            tr("Invitation"),
            self._typed,
            placeholder=tr("Paste it here"),
            max_length=MAX_INVITATION,
            on_submit=self.join,
            name="invitation",
        )
        self._show(
            ui.button(tr("Host a game"), self.host, enabled=can_host, name="host"),
            field,
            ui.button(tr("Join"), lambda: self.join(field.value), name="join"),
            ui.back(tr("Back"), self._play.session.go_offline),
        )

    def warn(self, warning: str) -> None:
        self._warning = warning[:1].upper() + warning[1:]

    def host(self) -> None:
        try:
            self._play.party = greeting.open_room(self._play.request.options)
        except HyperViewError as error:
            return self.start_over(str(error))
        copy = ui.button(tr("Copy the invitation"), self._copy, name="copy")
        return self._wait(ui.label(self._invitation, size=self._width // 44), copy)

    def join(self, invitation: str) -> None:
        self._typed = invitation[:MAX_INVITATION]
        try:
            self._play.party = greeting.enter_room(self._play.request.options, invitation)
        except HyperViewError as error:
            return self.start_over(str(error))
        return self._wait()

    def close(self) -> None:
        if self._menu is not None:
            self._menu.close()

    def _wait(self, *widgets: ui.Widget) -> None:
        self.warn("")
        self._show(ui.label(self._progress), *widgets, ui.back(tr("Cancel"), self._cancel))

    def _cancel(self) -> None:
        self._play.leave()
        self.start_over("")

    def _show(self, *widgets: ui.Widget) -> None:
        self.close()
        warning = ui.label(lambda: self._warning, size=self._width // 44, color="salmon")
        self._menu = ui.menu(
            self._scene,
            *(ui.heading(tr("Online")), *widgets, warning),
            overlay=True,
            width=self._width,
            name="lobby",
        )

    def _invitation(self) -> str:
        return greeting.invitation_of(self._play.party) if self._play.party else ""

    def _copy(self) -> None:
        self._scene.input.copy(self._invitation())

    def _progress(self) -> TextLike:
        party = self._play.party
        if party is None or party.match is None:
            return tr("Connecting")
        transport = party.transport
        seated = sum(seat < transport.players for seat in (*transport.peers, party.match.seat))
        return tr("{here} of {players} players are here", here=seated, players=transport.players)

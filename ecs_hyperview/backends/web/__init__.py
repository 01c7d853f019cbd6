"""A browser, through Pyodide. The scripts in page/ are its other half, which it imports as `_page`.

Under Node there is no page: sounds still decode and files are kept, but there is no window.
"""

import sys

from ecs_hyperview.backends import disk
from ecs_hyperview.backends.interface import Backend
from ecs_hyperview.backends.web import context, decoders, network, speaker, window


def _languages() -> list[str]:
    page = sys.modules.get("_page")
    return [code.replace("-", "_") for code in page.languages()] if page else []


def _page_url() -> str:
    return str(page.url()) if (page := sys.modules.get("_page")) else ""


WEB = Backend(
    open_window=window.CanvasWindow,
    opengl=context.any_context,
    speaker=speaker.speaker,
    open_decoder=decoders.open_decoder,
    files=disk,  # The page copies the game's folder to IndexedDB whenever it changes.
    languages=_languages,
    network=network.WebNetwork,
    alert=window.alert,
    page_url=_page_url,
)

"""Windows, macOS and Linux, through pyglet and miniaudio."""

from ecs_hyperview.backends import disk
from ecs_hyperview.backends.desktop import (
    alert,
    context,
    decoders,
    language,
    network,
    speaker,
    window,
)
from ecs_hyperview.backends.interface import Backend

DESKTOP = Backend(
    open_window=window.PygletWindow,
    opengl=context.any_context,
    speaker=speaker.speaker,
    open_decoder=decoders.open_decoder,
    files=disk,
    languages=language.preferred_languages,
    network=network.DesktopNetwork,
    alert=alert.alert,
)

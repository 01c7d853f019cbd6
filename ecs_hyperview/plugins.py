"""The built-in plugins, from features.py. Each works alone on a bare World, and a Scene has all."""

from ecs_hyperview import features as _features

__all__ = sorted(_features.PLUGINS)


def __getattr__(name: str) -> object:
    if name not in _features.PLUGINS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return globals().setdefault(name, _features.fetch(_features.PLUGINS[name].module, "install"))


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})

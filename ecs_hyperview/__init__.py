"""A 2D entity-component-system game framework. features.py lists its public names."""

from importlib import import_module as _import_module

from ecs_hyperview import features as _features

__save_prefix__ = "hv"
_MODULES = ("math", "net", "plugins", "ui")
__all__ = sorted([*_features.NAMES, *_MODULES])


def __getattr__(name: str) -> object:
    if name in _MODULES:
        return _import_module(f"{__name__}.{name}")
    if name not in _features.NAMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return globals().setdefault(name, _features.fetch(_features.NAMES[name], name))


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})

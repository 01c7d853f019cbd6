"""Why Box2D does not load on this machine, and what to do about it."""

import importlib
import sysconfig
from platform import machine

_INSTALL = 'python -m pip install "pyb2d3>=0.11,<0.12"'
_BUILD = f"`{_INSTALL}` builds it from source, with a C++ compiler"


def box2d_problem() -> str | None:
    """Tries to load Box2D. Returns None if it loads, or else the reason and the fix."""
    try:
        importlib.import_module("ecs_hyperview.systems.rigid.box2d.space")
    except ImportError as error:
        fix = advice(error, sysconfig.get_platform())
        return f"rigid bodies need the pyb2d3 package, which did not load ({error}); {fix}"
    return None


def advice(error: ImportError, platform: str) -> str:
    """The fix for this error, on a platform as `sysconfig` names it."""
    if not isinstance(error, ModuleNotFoundError):
        if platform.startswith("win") and "DLL" in str(error):
            return (
                "it needs MSVCP140.dll, so install the Microsoft Visual C++ Redistributable "
                "from https://aka.ms/vs/17/release/vc_redist.x64.exe"
            )
        return f"install it again with `{_INSTALL} --force-reinstall`"
    if platform == "win-arm64":
        return (
            "it has no wheel for ARM64 Windows, so use the x64 build of Python, "
            f"which Windows emulates, and run `{_INSTALL}` there"
        )
    if platform == "win32":
        return "it has no wheel for 32-bit Windows, so use a 64-bit Python"
    if platform.startswith("macosx") and _machine(platform) == "x86_64":
        return f"it has no wheel for Intel Macs; on Apple silicon use an arm64 Python, or {_BUILD}"
    if _machine(platform) in ("amd64", "x86_64", "arm64", "aarch64") and "bsd" not in platform:
        return f"install it with `{_INSTALL}`"
    return f"it has no wheel for {platform}, so {_BUILD}"


def _machine(platform: str) -> str:
    name = platform.rpartition("-")[2]
    # One such Python holds the code for both kinds of Mac.
    return machine() if name == "universal2" else name

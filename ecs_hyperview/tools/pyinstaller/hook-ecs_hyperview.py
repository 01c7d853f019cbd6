"""What a frozen game needs that PyInstaller cannot find by following imports."""

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from ecs_hyperview.features import FEATURES, NAMES
from ecs_hyperview.kernel import sources

FONTS = "fontpkg_roboto"

datas = collect_data_files(FONTS, includes=["**/*.ttf", "LICENSE"])
# pyglet picks its platform's modules by name at run time.
hiddenimports = [FONTS, *collect_submodules("pyglet", on_error="ignore")]
# So does this package, with its features.
modules = {"plugins", "ui", *NAMES.values(), *(it.module for it in FEATURES)}
hiddenimports += [f"ecs_hyperview.{module}" for module in sorted(modules)]
excludedimports = ["ecs_hyperview.tools.inspector", "slimgui"]

# The kernel's loader finds each extension by the hash of its source, so both go in. What an
# extension imports is found through that source.
binaries = []
for name in [*sources.units(), sources.COMMON]:
    unit, target = sources.KERNEL / name, f"ecs_hyperview/kernel/{name}"
    for path in [*unit.rglob("__init__.py"), *sources.files(unit)]:
        datas.append((str(path), f"{target}/{path.parent.relative_to(unit).as_posix()}"))
    found = filter(None, (sources.find_extension(unit, build) for build in ("optimized", "quick")))
    binaries += [(str(path), target) for path in found][:1]

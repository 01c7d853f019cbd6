"""Builds the WebAssembly wheels that PyPI lacks, shapely and Pillow, into a folder.

    python3 scripts/web_wheels.py FOLDER

It is for `hyperview export web --wheels FOLDER` where Pyodide's distribution cannot be reached. It
asks only the package registries, and needs Debian, whose sources of the C libraries it takes.
"""

import argparse
import os
import re
import shutil
import sys
import zipfile
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

if __name__ == "__main__" and not all(map(find_spec, ("ecs_hyperview", "rattler"))):
    from environment import project

    os.execv(python := project("test,web"), [python, *sys.argv])

from packaging.requirements import Requirement

from ecs_hyperview.tools.export.web import wheels
from ecs_hyperview.tools.export.web.cache import (
    cached,
    digest,
    download,
    making,
    run,
    source_package,
    unpack,
)
from ecs_hyperview.tools.export.web.toolchain import PLATFORM, SUFFIX, compile_all, link

SHAPELY, PILLOW = "2.1.2", "12.2.0"
"""The versions of Pyodide's distribution."""
SHAPELY_SHA256 = "2ed4ecb28320a433db18a5bf029986aa8afcfd740745e78847e330d5d94922a9"
PILLOW_SHA256 = "a830b1a40919539d07806aa58e1b114df53ddd43213d9c8b75847eee6c0182b5"
SOURCES = {
    "f/freetype/freetype_2.13.3+dfsg.orig.tar.xz": (
        "686ec73cbf6783b245dd068a09ce807b729ac0f8a46dd70f7867923c32fdf4de"
    ),
    "g/geos/geos_3.13.1.orig.tar.bz2": (
        "df2c50503295f325e7c8d7b783aca8ba4773919cde984193850cf9e361dfd28c"
    ),
    "libj/libjpeg-turbo/libjpeg-turbo_2.1.5.orig.tar.gz": (
        "254f3642b04e309fee775123133c6464181addc150499561020312ec61c1bf7c"
    ),
    "libw/libwebp/libwebp_1.5.0.orig.tar.gz": (
        "7d6fab70cf844bf6769077bd5d7a74893f8ffd4dfb42861745750c63c2a5c92c"
    ),
    "z/zlib/zlib_1.3.dfsg+really1.3.1.orig.tar.gz": (
        "60dd315c07f616887caa029408308a018ace66e3d142726a97db164b3b8f69fb"
    ),
}
"""Paths in Debian's pool, with the SHA-256 of each."""

JPEG_FILES = """
jaricom jcapimin jcapistd jcarith jccoefct jccolor jcdctmgr jchuff jcinit jcmainct jcmarker jcmaster
jcomapi jcparam jcphuff jcprepct jcsample jdapimin jdapistd jdarith jdcoefct jdcolor jddctmgr jdhuff
jdinput jdmainct jdmarker jdmaster jdmerge jdphuff jdpostct jdsample jerror jfdctflt jfdctfst
jfdctint jidctflt jidctfst jidctint jidctred jmemmgr jmemnobs jquant1 jquant2 jsimd_none jutils
"""
FREETYPE_FILES = """
autofit/autofit base/ftbase base/ftbitmap base/ftdebug base/ftglyph base/ftinit base/ftmm
base/ftstroke base/ftsystem cff/cff psaux/psaux pshinter/pshinter psnames/psnames raster/raster
sfnt/sfnt smooth/smooth truetype/truetype gzip/ftgzip
"""
FREETYPE_MODULES = r"autofit|tt_driver|cff_driver|psaux|psnames|pshinter|sfnt|smooth|raster1"


def source(name: str) -> Path:
    """The unpacked source whose key in SOURCES has this name in it."""
    key = next(key for key in SOURCES if name in key)
    if not (folder := cached("sources", f"{name}-{digest(SOURCES[key])}")).exists():
        with making(folder) as draft:
            ask = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian"]
            url = f"{run(*ask).split()[0]}pool/main/{key}"
            unpack(download(url, SOURCES[key], draft.with_name("archive")), SOURCES[key], draft)
    return folder


def configure(template: Path, **values: object) -> None:
    """Fills in a header as CMake would."""
    text = re.sub(r"@(\w+)@", lambda found: str(values.get(found[1], "")), template.read_text())
    text = re.sub(
        r"#cmakedefine (\w+)", lambda it: f"#define {it[1]} //" if it[1] in values else "//", text
    )
    template.with_suffix("").write_text(text)


def write_wheel(path: Path, package: Path, needs: list[str], licences: dict[str, Path]) -> None:
    name, version = path.name.split("-")[:2]
    info = f"{name}-{version}.dist-info"
    metadata = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    metadata += [f"Requires-Dist: {need}" for need in needs]
    tag = path.stem.split("-", 2)[2]
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as wheel:
        for file in sorted(package.rglob("*")):
            if file.suffix in (".py", ".so"):
                wheel.write(file, file.relative_to(package.parent))
        for library, file in licences.items():
            wheel.write(file, f"{info}/licenses/{library}.txt")
        wheel.writestr(f"{info}/METADATA", "\n".join(metadata) + "\n")
        wheel.writestr(f"{info}/WHEEL", f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}\n")
        wheel.writestr(f"{info}/RECORD", "")


def geos_objects(geos: Path) -> list[Path]:
    version = {"VERSION": "3.13.1", "VERSION_MAJOR": 3, "VERSION_MINOR": 13, "VERSION_PATCH": 1}
    version |= {"CAPI_VERSION": "1.19.2", "CAPI_VERSION_MAJOR": 1, "CAPI_VERSION_MINOR": 19}
    for header in ("include/geos/version.h.in", "capi/geos_c.h.in"):
        configure(geos / header, **version, CAPI_VERSION_PATCH=2, JTS_PORT="1.18.0")
    flags = ["-Os", "-DUSE_UNSTABLE_GEOS_CPP_API"]
    flags += [f"-I{geos / folder}" for folder in ("include", "src/deps", "capi")]
    objects = compile_all("ryu", geos.glob("src/deps/ryu/*.c"), flags)
    # Reading the same headers for each of 400 files would be most of the work.
    common = geos / "common.hpp"
    headers = [
        "algorithm",
        "cmath",
        "iostream",
        "map",
        "memory",
        "set",
        "sstream",
        "string",
        "unordered_map",
        "vector",
    ]
    headers += ["geos/geom/GeometryFactory.h"]
    common.write_text("".join(f"#include <{header}>\n" for header in headers))
    flags += ["-std=c++17", "-Xclang", "-fno-pch-timestamp"]
    (precompiled,) = compile_all("headers", [common], [*flags, "-fpch-instantiate-templates"])
    files = [*geos.glob("src/**/*.cpp"), geos / "capi" / "geos_ts_c.cpp"]
    return objects + compile_all("GEOS", files, [*flags, "-include-pch", str(precompiled)])


def build_shapely(wheel: Path) -> None:
    objects = geos_objects(geos := source("geos"))
    package = (root := source_package("shapely", SHAPELY, SHAPELY_SHA256)) / "shapely"
    with zipfile.ZipFile(wheels.find(Requirement("numpy"), None)) as numpy:
        numpy.extractall(root, [name for name in numpy.namelist() if "/include/" in name])
    folders = (root / "src", geos / "capi", geos / "include", root / "numpy/_core/include")
    flags = ["-Os", "-DNPY_NO_DEPRECATED_API=0", *(f"-I{folder}" for folder in folders)]
    # It is called with two arguments, and WebAssembly traps where the count is wrong.
    ufuncs = root / "src" / "ufuncs.c"
    ufuncs.write_text(re.sub(r"(GetNumPoints\(.*), int n\)", r"\1)", ufuncs.read_text()))
    modules = {"lib": sorted(root.glob("src/*.c"))}
    for name in ("_geometry_helpers", "_geos"):
        run(sys.executable, "-m", "cython", "-3", f"{name}.pyx", f"-I{root.parent}", cwd=package)
        modules[name] = [package / f"{name}.c"]
    text = "".join(file.read_text() for files in modules.values() for file in files)
    used = {f"{name}{end}" for name in re.findall(r"GEOS\w+", text) for end in ("", "_r")}
    link(objects, library := package / "libgeos_c.so", sorted(used))
    for name, files in modules.items():
        own = compile_all(f"shapely.{name}", files, flags)
        link([*own, library], package / f"{name}{SUFFIX}", [f"PyInit_{name}"])
    shutil.rmtree(package / "tests", ignore_errors=True)
    licences = {"shapely": root / "LICENSE.txt", "GEOS": geos / "COPYING"}
    write_wheel(wheel, package, ["numpy"], licences)


def build_pillow(wheel: Path) -> None:
    root = source_package("pillow", PILLOW, PILLOW_SHA256) / "src"
    zlib, jpeg, webp, freetype = map(source, ("zlib", "libjpeg", "libwebp", "freetype"))
    settings = {"JPEG_LIB_VERSION": 62, "VERSION": "2.1.5", "BITS_IN_JSAMPLE": 8, "SIZE_T": 4}
    settings |= {"LIBJPEG_TURBO_VERSION_NUMBER": 2001005, "INLINE": "inline"}
    settings |= {"C_ARITH_CODING_SUPPORTED": 1, "D_ARITH_CODING_SUPPORTED": 1}
    for header in ("jconfig.h.in", "jconfigint.h.in", "jversion.h.in"):
        configure(jpeg / header, **settings)
    drivers = freetype / "include/freetype/config/ftmodule.h"
    kept = re.findall(f"^FT_USE_MODULE.*(?:{FREETYPE_MODULES}).*\n", drivers.read_text(), re.M)
    drivers.write_text("".join(kept))

    folders = (zlib, jpeg, webp, webp / "src", freetype / "include")
    flags = ["-Os", *(f"-I{folder}" for folder in folders), f'-DPILLOW_VERSION="{PILLOW}"']
    flags += ["-DHAVE_LIBZ", "-DHAVE_LIBJPEG", "-DFT2_BUILD_LIBRARY"]
    core = [
        root / f"{name}.c" for name in ["decode", "encode", "map", "display", "outline", "path"]
    ]
    core += [*root.glob("libImaging/*.c"), *zlib.glob("[!g]*.c")]
    core += [jpeg / f"{name}.c" for name in JPEG_FILES.split()]
    modes = root / "libImaging" / "Mode.c"
    modules = {
        "_imaging": core,
        "_imagingft": [modes, *(freetype / f"src/{name}.c" for name in FREETYPE_FILES.split())],
        "_imagingmath": [],
        "_imagingmorph": [],
        "_webp": [modes, *webp.glob("src/*/*.c"), *webp.glob("sharpyuv/*.c")],
    }
    for name, files in modules.items():
        objects = compile_all(f"PIL.{name}", [root / f"{name}.c", *files], flags)
        link(objects, root / "PIL" / f"{name}{SUFFIX}", [f"PyInit_{name}"])
    licences = {"pillow": root.parent / "LICENSE", "zlib": zlib / "LICENSE"}
    licences |= {"libjpeg-turbo": jpeg / "LICENSE.md", "libwebp": webp / "COPYING"}
    write_wheel(wheel, root / "PIL", [], licences | {"FreeType": freetype / "docs/FTL.TXT"})


def fill(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    recipes: dict[str, Callable[[Path], None]] = {
        f"shapely-{SHAPELY}": build_shapely,
        f"pillow-{PILLOW}": build_pillow,
    }
    for name, build in recipes.items():
        recipe = digest(Path(__file__).read_bytes())
        if not (wheel := cached("built", recipe, f"{name}-cp314-cp314-{PLATFORM}.whl")).exists():
            with making(wheel) as draft:
                build(draft)
        print(shutil.copy(wheel, folder))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    fill(parser.parse_args().folder)

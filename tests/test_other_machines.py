"""Each demo, and scenes of features that they lack, end in the same state on other "machines".

Those are this one with its processor's features hidden, or with a maths library that is 1 ulp off.
"""

import importlib
import json
import math
import os
import platform
import shutil
import subprocess
import sys

import numpy as np
import pytest

import ecs_hyperview as hv
from ecs_hyperview.tools.cli.commands.demo import list_demos

STEPS = int(os.environ.get("MACHINE_STEPS", 150))
UNARY = "sin cos tan asin acos atan sinh cosh tanh exp exp2 expm1 log log2 log10 log1p cbrt"
SHIM = r"""
#define _GNU_SOURCE
#include <dlfcn.h>
#include <math.h>
#include <string.h>
/* Every library gets a result right if it is exact, which shows in its last bits being 0. */
#define NUDGE(type, word, low) static type nudge_##type(type x) { \
    word bits; memcpy(&bits, &x, sizeof x); if (bits & low) bits ^= 1; \
    memcpy(&x, &bits, sizeof x); return x; }
NUDGE(double, unsigned long long, 0xffffff) NUDGE(float, unsigned, 0xfff)
#define REAL(name) static __typeof__(name) *real; \
    if (!real) real = dlsym(dlopen("libm.so.6", RTLD_LAZY), #name);
#define ONE(t, name) t name(t x) { REAL(name) return nudge_##t(real(x)); }
#define TWO(t, name) t name(t x, t y) { REAL(name) return nudge_##t(real(x, y)); }
#define BOTH(t, name) void name(t x, t *s, t *c) { \
    REAL(name) real(x, s, c); *s = nudge_##t(*s); *c = nudge_##t(*c); }
BOTH(double, sincos) BOTH(float, sincosf)
"""
SHIM += "".join(f"ONE(double, {name}) ONE(float, {name}f)\n" for name in UNARY.split())
SHIM += "".join(f"TWO(double, {n}) TWO(float, {n}f)\n" for n in ("atan2", "pow", "hypot"))


def forces():
    scene = hv.Scene()
    for x, falloff in ((300, 1.5), (420, 2)):
        scene.spawn(hv.Gob(None, x, 280), hv.ForceField(attraction=500, falloff=falloff))
    sun = scene.spawn(hv.Gob(None, 400, 300), hv.Physics(spin=0.013), hv.Filter(0))
    for n in range(40):
        gob = hv.Gob(None, 11 * n, 90)
        scene.spawn(gob, hv.Physics(vx=1), hv.UnderForce(), hv.Filter(1, mask=0))
        scene.spawn(hv.Gob(), hv.Orbit(sun, radius=70, speed=0.021 * n))
    return scene


def chance_and_easing():
    scene = hv.Scene()
    for ease in hv.Ease:
        scene.tween(scene.spawn(hv.Gob()), 3, x=333, ease=ease)
    for name in dir(scene.random):
        if name.endswith(("variate", "gauss")):
            given = {"binomialvariate": (90, 0.4), "expovariate": (2,), "paretovariate": (2,)}
            for _ in range(20):
                scene.spawn(hv.Gob(x=getattr(scene.random, name)(*given.get(name, (0.7, 2)))))
    return scene


def rigid_bodies():
    """Round and square ones tumble among plain bodies, bounce flat on the floor, and shatter."""
    scene = hv.Scene(gravity=(0, 0.3))
    scene.spawn(hv.Gob(hv.box(3000, 40), 400, 420), hv.Outline(), hv.Physics(mass=math.inf))
    for n in range(24):
        gob = hv.Gob(hv.disc(12) if n % 3 else hv.box(30, 22), 45 * (n % 9) + n, 9 * n, angle=n)
        physics = hv.Physics(vx=n % 5 - 2, spin=0.007 * n, drag=0.002 * (n % 2))
        entity = scene.spawn(gob, hv.Outline(), physics, *[hv.RigidBody()] * (n % 4 > 0))
        if n % 6 == 0:
            scene.add(entity, hv.HitPoints(1), hv.Breakable())
            scene.after(1 + n / 60, scene.damage, entity, 9)
    flat = hv.Gob(hv.box(50, 20), 900, 300)
    scene.spawn(flat, hv.Physics(vx=0.3, restitution=0.8), hv.RigidBody())
    pill = hv.RigidBody(shapes=[hv.CapsuleShape((-20, 3), (20, -3), 9)])
    scene.spawn(hv.Gob(None, 200, 330), hv.Physics(spin=0.02), pill)
    return scene


def hashes():
    stacks = {build.__name__: build().stack for build in (forces, chance_and_easing, rigid_bodies)}
    for name in list_demos():
        demo = importlib.import_module(f"ecs_hyperview.demos.{name}")
        stacks[name] = demo.build(1).stack
        if hasattr(demo, "pilot"):
            stacks[name].use(demo.pilot)
    for stack in stacks.values():
        stack.step(STEPS)
    return {name: [scene.state_hash() for scene in stack] for name, stack in stacks.items()}


def run(**variables):
    """The platform's sine of 1, and the hashes."""
    command, environment = [sys.executable, __file__], os.environ | variables
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def numpy_features():
    return np.show_config("dicts")["SIMD Extensions"].get("found", [])


@pytest.fixture(scope="module")
def plain():
    return run(PYTHONHASHSEED="1")[1]


@pytest.mark.slow
def test_the_state_is_the_same_without_avx512(plain):
    widest = [name for name in numpy_features() if "512" in name or name == "X86_V4"]
    if not widest:
        pytest.skip("this processor lacks AVX-512, so the plain run is without it")
    assert run(NPY_DISABLE_CPU_FEATURES=" ".join(widest))[1] == plain


@pytest.mark.slow
def test_the_state_is_the_same_without_avx2_or_fma(plain):
    oldest = {"OPENBLAS_CORETYPE": "Nehalem"} if platform.machine() in ("x86_64", "AMD64") else {}
    _, found = run(
        NPY_DISABLE_CPU_FEATURES=" ".join(numpy_features()),
        GLIBC_TUNABLES="glibc.cpu.hwcaps=-AVX512F,-AVX2,-FMA,-FMA4",
        PYTHONHASHSEED="2",
        **oldest,
    )
    assert found == plain


@pytest.mark.slow
@pytest.mark.skipif(
    platform.libc_ver()[0] != "glibc" or not shutil.which("cc"), reason="LD_PRELOAD"
)
def test_the_state_is_the_same_with_a_maths_library_that_is_one_ulp_off(plain, tmp_path):
    source, library = tmp_path / "shim.c", tmp_path / "shim.so"
    source.write_text(SHIM)
    options = ["-shared", "-fPIC", "-fno-builtin", "-o", library]
    subprocess.run(["cc", *options, source, "-ldl"], check=True)
    # Without its own vector code, numpy calls the platform's library too.
    sine, found = run(LD_PRELOAD=str(library), NPY_DISABLE_CPU_FEATURES=" ".join(numpy_features()))
    assert abs(sine - math.sin(1)) == math.ulp(sine)
    assert found == plain


if __name__ == "__main__":
    print(json.dumps([math.sin(1), hashes()]))

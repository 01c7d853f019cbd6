"""Box2D has no wheel for some platforms. There all else works, and the advice fits."""

import sys

import pytest
from rigid import crate, floor, place
from rocks import block, record

import ecs_hyperview as hv
from ecs_hyperview.systems.rigid import box2d_problem
from ecs_hyperview.systems.rigid.box2d import availability

MISSING = ModuleNotFoundError("No module named 'pyb2d3'")
NO_DLL = ImportError("DLL load failed while importing _pyb2d3: The specified module could not be")


@pytest.fixture
def no_box2d(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyb2d3", None)
    monkeypatch.delitem(sys.modules, "ecs_hyperview.systems.rigid.box2d.space", raising=False)


def test_rigid_bodies_fail_by_name_once_and_all_else_works(scene, no_box2d):
    scene.use(hv.drag_bodies)
    failed = record(scene, hv.BodyFailed)
    floor(scene)
    body, plain = crate(scene, 0, 0), block(scene, 100, 485, vy=2)
    scene.spawn(hv.RevoluteJoint(body))
    scene.step(3)
    scene.restore(scene.snapshot())
    scene.push(body, 1, 0, at=(0, 5))
    scene.step(7)
    assert failed == [hv.BodyFailed(body, box2d_problem())]
    assert "pyb2d3" in failed[0].reason
    assert place(scene, plain) == pytest.approx((100, 485))


@pytest.mark.parametrize(
    ("platform", "error", "says", "omits"),
    [
        ("win-arm64", MISSING, "x64 build of Python", "Mac"),
        ("win32", MISSING, "64-bit Python", "Mac"),
        ("win-amd64", MISSING, "pip install", "no wheel"),
        ("win-amd64", NO_DLL, "Visual C++ Redistributable", "no wheel"),
        ("macosx-10.13-x86_64", MISSING, "Intel Macs", "Windows"),
        ("macosx-10.13-universal2", MISSING, "Intel Macs", "Windows"),
        ("macosx-11.0-arm64", MISSING, "pip install", "no wheel"),
        ("linux-aarch64", MISSING, "pip install", "no wheel"),
        ("linux-armv7l", MISSING, "no wheel for linux-armv7l", "Mac"),
        ("linux-x86_64", ImportError("undefined symbol"), "--force-reinstall", "no wheel"),
    ],
)
def test_the_advice_fits_the_platform(monkeypatch, platform, error, says, omits):
    monkeypatch.setattr(availability, "machine", lambda: "x86_64")
    advice = availability.advice(error, platform)
    assert says in advice
    assert omits not in advice

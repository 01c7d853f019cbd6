"""Each part of the backend, in a page."""

import numpy as np
import pytest
from browser import is_cut_off, opened

import ecs_hyperview as hv
from ecs_hyperview.backends import backend as desktop

GAME = """
import ecs_hyperview as hv
from ecs_hyperview.backends import backend

scene = hv.Scene((200, 100), title="Trial", background=(0, 0, 60))
scene.input.bind_defaults()
scene.spawn(hv.Gob(hv.box(40, 40, "red"), 100, 50))
scene.spawn(hv.TouchStick(x=30, y=70, radius=20, touch_only=True))
scene.spawn(hv.TouchButton("pad_a", x=170, y=70, radius=15, touch_only=True))
keys, typed, notches = scene.input, [], []

@scene.add_system
def listen(world):
    typed.append(keys.text)
    notches.append(keys.wheel)

scene.on_press("f")(lambda: setattr(keys, "fullscreen", True))
scene.on_press("m")(lambda: scene.audio.play(hv.sfx("coin"), loop=True))
scene.on_press("q")(scene.stop)

@scene.on_press("x")
def fail():
    raise ValueError("<b>as text</b>")

scene.run()
"""
NO_JSPI = (
    "delete WebAssembly.Suspending; delete WebAssembly.promising; delete WebAssembly.Suspender"
)
LISTEN = """
const { start } = AudioBufferSourceNode.prototype;
globalThis.loudest = 0;
AudioBufferSourceNode.prototype.start = function (when) {
  loudest = Math.max(loudest, ...this.buffer.getChannelData(0));
  start.call(this, when);
};
globalThis.pad = null;
navigator.getGamepads = () => [pad];
"""
LOOKS = """
import ecs_hyperview as hv
scene = hv.Scene((200, 100), background=(90, 90, 90))
scene.spawn(hv.Gob(hv.box(20, 40, "white"), 100, 50), hv.Occluder())
scene.spawn(hv.Gob(None, 50, 50), hv.Light(120, color="orange"))
scene.spawn(hv.Gob(hv.disc(10, "cyan"), 30, 20), hv.Material(lit=False))
scene.add_resource(hv.Lighting((40, 40, 60)))
scene.label("Fjord", 120, 10)
scene.camera.effects += [hv.Bloom(), hv.Vignette()]
"""


@pytest.fixture(scope="module")
def site(exported):
    return exported(GAME)


@pytest.fixture(scope="module")
def tab(browser, site):
    options = {"has_touch": True, "locale": "de-AT", "part": "#room=A-b"}
    with opened(browser, site, (400, 200), before=LISTEN, **options) as tab:
        tab.page.mouse.click(200, 20)
        yield tab


def test_it_fills_its_frame_between_bars(tab):
    assert tab.frame.title() == "Trial"
    tab.page.set_viewport_size({"width": 400, "height": 300})
    tab.frames(3)
    seen = [tab.picture().getpixel((200, y)) for y in (40, 60, 150)]
    tab.page.set_viewport_size({"width": 400, "height": 200})
    tab.frames(3)
    assert seen == [(0, 0, 0), (0, 0, 60), (255, 0, 0)]


def test_keys_go_by_place_and_type_by_layout(tab):
    session = tab.page.context.new_cdp_session(tab.page)
    french = {"code": "KeyW", "key": "z", "text": "z"}
    session.send("Input.dispatchKeyEvent", {"type": "keyDown", **french})
    tab.until("keys.held('w')")
    session.send("Input.dispatchKeyEvent", {"type": "keyUp", **french})
    tab.until("not keys.held('w')")
    assert tab.value("[''.join(typed), keys.label('w')]") == ["z", "Z"]


def test_the_mouse(tab):
    tab.page.mouse.move(100, 50)
    tab.page.mouse.down(button="right")
    tab.page.mouse.wheel(0, -200)
    tab.until("keys.held('mouse_right') and sum(notches) == 2")
    tab.page.mouse.up(button="right")
    assert tab.value("keys.screen_pointer") == [50, 25]


def test_two_fingers_on_the_stick_and_a_button(tab):
    session = tab.page.context.new_cdp_session(tab.page)
    fingers = [{"id": 1, "x": 100, "y": 140}, {"id": 2, "x": 340, "y": 140}]
    session.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": fingers})
    tab.until("keys.value('right') == 1 and keys.held('action')")
    tab.picture("touch")
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    tab.until("not keys.held('right') and not keys.held('action')")


def test_a_pad(tab):
    buttons = [{"value": int(number in (0, 14))} for number in range(17)]
    state = {"index": 0, "id": "pad", "buttons": buttons, "axes": [0, -1, 0, 0]}
    tab.frame.evaluate("(state) => { pad = state }", state)
    tab.until("all(map(keys.held, ('pad_a', 'pad_left', 'stick_up')))")
    tab.frame.evaluate("pad = null")
    tab.until("not keys.held('pad_a')")


def test_sound_is_heard_after_a_press(tab):
    tab.page.keyboard.press("m")
    tab.frame.wait_for_function("loudest > 0.05")


def test_full_screen_comes_and_goes(tab):
    tab.page.keyboard.press("f")
    tab.frame.wait_for_function("document.fullscreenElement")
    tab.frame.evaluate("document.exitFullscreen()")
    tab.until("not keys.fullscreen")


def test_it_knows_its_address_and_the_player_s_language(tab):
    assert tab.value("backend().page_url()").endswith("/#room=A-b")
    assert tab.value("backend().languages()")[0] == "de_AT"


def test_a_websocket_reaches_the_desktop(tab):
    class Echo:
        def received(self, client, data):
            client.send(data[::-1])

        def closed(self, client):
            pass

    network = desktop().network()
    server = network.serve("127.0.0.1", Echo())
    try:
        tab.run(f"link = backend().network().connect({server.url!r}); link.send(b'abc')")
        assert tab.until("[it.decode() for it in link.receive()]") == ["cba"]
    finally:
        server.close()
    assert tab.until("link.ended")
    with pytest.raises(Exception, match="cannot run a relay"):
        tab.run("backend().network().serve(None, None)")


def test_a_data_channel_reaches_its_peer(tab):
    if not is_cut_off():
        pytest.skip("only in a network namespace")
    tab.run("one = backend().network().data_channel([], None)")
    tab.until("one.description")
    tab.run("two = backend().network().data_channel([], one.description)")
    tab.until("two.description")
    tab.run("one.accept(two.description)")
    tab.until("one.is_open and two.is_open")
    assert tab.until("one.send(b'hi') or [it.decode() for it in two.receive()]")[0] == "hi"


def test_an_error_is_shown_as_its_traceback(tab):
    tab.page.keyboard.press("x")
    tab.frame.wait_for_selector("#again")
    tab.picture("error")
    assert 'raise ValueError("<b>as text</b>")' in tab.error
    assert tab.error.strip().endswith("ValueError: <b>as text</b>")


def test_it_plays_and_ends_without_jspi(browser, site):
    with opened(browser, site, (200, 100), before=NO_JSPI) as tab:
        assert not tab.value("__import__('pyodide.ffi').ffi.can_run_sync()")
        tab.page.keyboard.down("ArrowLeft")
        tab.until("keys.held('left') and scene.steps > 5")
        assert tab.picture().getpixel((100, 50)) == (255, 0, 0)
        tab.page.keyboard.press("q")
        tab.frame.wait_for_selector("#again")
        assert (tab.error, tab.frame.inner_text("#status")) == ("", "The game has ended.")


def test_lights_effects_and_text_look_as_on_the_desktop(browser, exported):
    exec(LOOKS, made := {})
    assert isinstance(scene := made["scene"], hv.Scene)
    with opened(browser, exported(f"{LOOKS}scene.run()\n"), (200, 100)) as tab:
        assert not tab.error
        tab.frames(2)
        seen = np.asarray(tab.picture("looks"), int)
    assert np.abs(seen - np.asarray(scene.screenshot().convert("RGB"), int)).max() <= 12

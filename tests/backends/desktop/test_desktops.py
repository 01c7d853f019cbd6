"""Keys, the wheel, full screen and Quit on Windows and macOS, against fakes of those systems."""

import pytest
from desktops import FakeMac, FakeWindows


@pytest.fixture
def windows(monkeypatch):
    return FakeWindows(monkeypatch)


@pytest.fixture(params=[False, True], ids=["intel", "apple silicon"])
def mac(monkeypatch, request):
    return FakeMac(monkeypatch, apple_silicon=request.param)


@pytest.mark.parametrize(
    ("scan", "virtual_key", "name"),
    [
        (0x11, ord("Z"), "w"),  # French
        (0x1E, ord("Q"), "a"),
        (0x02, ord("1"), "1"),
        (0x01, 0x1B, "escape"),
        (0x1C, 0x0D, "enter"),
        (0x11C, 0x0D, "num_enter"),
        (0x14B, 0x25, "left"),
        (0x4B, 0x25, "num_4"),  # Num Lock is off.
        (0, 0x25, "left"),  # An on-screen keyboard
        (0x11D, 0x11, "rctrl"),
        (0x58, 0x7B, "f12"),
    ],
)
def test_windows_names_a_key_by_its_place(windows, scan, virtual_key, name):
    windows.key(scan, virtual_key, True)
    windows.key(scan, virtual_key, True, repeat=True)
    windows.key(scan, virtual_key, False)
    assert windows.play() == f"+{name} -{name}"
    assert not windows.log.is_closed


def test_windows_sends_one_release_for_two_shifts_and_neither_sticks(windows):
    key, native = windows.pyglet.window.key, windows.native
    for scan, symbol in ((0x2A, key.LSHIFT), (0x36, key.RSHIFT)):
        windows.queue.append(lambda s=symbol: native.dispatch_event("on_key_press", s, 0))
        windows.key(scan, 0x10, True)
    for symbol in (key.LSHIFT, key.RSHIFT):
        windows.queue.append(lambda s=symbol: native.dispatch_event("on_key_release", s, 0))
    windows.key(0x36, 0x10, False)
    assert windows.play() == "+lshift +rshift -lshift -rshift"


def test_a_key_whose_release_went_to_another_window_can_be_pressed_again(windows):
    windows.key(0x11, ord("W"), True)
    windows.queue.append(lambda: windows.native.dispatch_event("on_deactivate"))
    windows.key(0x11, ord("W"), True)
    assert windows.play() == "+w -w +w"


def test_windows_labels_follow_the_layout(windows):
    windows.play()
    labels = windows.log.labels
    assert [labels[key] for key in ("w", "semicolon", "apostrophe", "bracketleft")] == [*"ZMÙ^"]


def test_a_dragged_window_plays_on_and_flips_only_what_it_has_drawn(windows):
    frames = []

    def frame():
        windows.window.show(frames.append)
        return len(frames) < 9

    windows.native.get_framebuffer_size = lambda: (800, 600)
    windows.drag_window(ticks=5)
    windows.play(frame)
    assert windows.flips == len(frames) == 9


def test_mac_names_every_key_as_pyglets_table_of_places_does(mac):
    names = {"BACKQUOTE": "grave", "EQUALS": "equal", "QUOTE": "apostrophe", "RETURN": "enter"}
    names |= {"LEFTBRACKET": "bracketleft", "RIGHTBRACKET": "bracketright", "KP_ENTER": "num_enter"}
    plain = "MINUS SEMICOLON COMMA PERIOD SLASH BACKSLASH SPACE ESCAPE LEFT TAB F5"
    names |= {
        name: name.lower() for name in (*"abcdefghijklmnopqrstuvwxyz0123456789", *plain.split())
    }
    for place in names:
        for down in (True, False):
            mac.key(mac.view[f"QZ_{place}"], "ц", down)  # pyglet has no symbol for it.
    assert mac.play() == " ".join(f"+{name} -{name}" for name in names.values())


def test_mac_shift_and_1_do_not_stick(mac):
    mac.modifier(0x38, "LeftShift")
    mac.key(0x12, "!", True)
    mac.modifier(0x38)
    mac.key(0x12, "1", False)
    assert mac.play() == "+lshift +1 -lshift -1"


def test_mac_keeps_quiet_about_a_release_under_command(mac):
    mac.modifier(0x38, "LeftShift")
    mac.key(0x0D, "W", True)
    mac.modifier(0x37, "LeftShift", "LeftCommand")
    mac.modifier(0x37, "LeftShift")
    assert mac.play() == "+lshift +w -w"


def test_mac_caps_lock_is_a_tap_each_time(mac):
    mac.modifier(0x39, "AlphaShift")
    mac.modifier(0x39)
    assert mac.play() == "+capslock -capslock +capslock -capslock"


def test_mac_labels_follow_the_layout(mac):
    mac.play()
    assert [mac.log.labels[key] for key in ("w", "a", "semicolon")] == [*"ЦФЖ"]


def test_mac_wheel_away_from_the_player_is_positive(mac):
    mac.scroll(away=2)
    mac.play()
    assert mac.log.notches == [2]


def test_mac_window_keeps_its_size_through_full_screen(mac):
    for _ in range(2):
        mac.window.toggle_fullscreen()
        assert mac.window.size == (2880, 1800)
        mac.window.toggle_fullscreen()
        assert mac.window.size == (1600, 1200)


def test_mac_quit_closes_the_window_and_only_then_may_end_the_process(mac):
    mac.quit()
    mac.play()
    assert (mac.log.is_closed, mac.terminated) == (True, False)
    mac.terminate()
    assert mac.terminated

import os
import time

from PIL import Image

import ecs_hyperview as hv
from ecs_hyperview.assets.images import shared


def test_scenes_share_a_file_until_its_content_changes(tmp_path):
    path = tmp_path / "rock.bmp"
    Image.new("RGB", (4, 4), "red").save(path)
    first, second = hv.Assets(tmp_path), hv.Assets(tmp_path)
    picture = first.get("rock.bmp")
    assert second.get(path) is picture
    assert second.traced(picture) is first.traced(picture)
    assert first.trace_count == second.trace_count == 1

    before = path.stat()
    Image.new("RGB", (4, 4), "blue").save(path)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert hv.Assets(tmp_path).get("rock.bmp").pixels[0, 0].tolist() == [0, 0, 255, 255]
    assert first.get("rock.bmp") is picture


def test_only_the_latest_pictures_are_kept_for_no_scene(tmp_path, monkeypatch):
    monkeypatch.setattr(shared, "KEPT_BYTES", 2 * 400)
    keys = []
    for number in range(3):
        Image.new("RGB", (10, 10)).save(path := tmp_path / f"{number}.png")
        hv.Assets().get(path)
        keys.append(shared.key_of(path.resolve(), path.stat()))
    assert [shared.SHARED.get(key) is not None for key in keys] == [False, True, True]


def test_a_change_to_a_settled_file_is_noticed_though_its_time_and_size_are_put_back(tmp_path):
    path = tmp_path / "dot.bmp"
    for color in (255, 0, 0), (0, 0, 255):
        Image.new("RGB", (2, 2), color).save(path)
        os.utime(path, (1, 1))
        time.sleep(2 * shared.SETTLED_NANOSECONDS / 1e9)
        assert tuple(hv.Scene().assets.get(path).pixels[0, 0, :3]) == color

import gc
import random

import numpy as np
from pictures import noise, use_renderer

import ecs_hyperview as hv
from ecs_hyperview.backends.desktop.context import any_context
from ecs_hyperview.graphics.atlas import Atlas
from ecs_hyperview.graphics.opengl.renderer import renderer_for
from ecs_hyperview.graphics.pictures import Bitmap
from ecs_hyperview.kernel.pixels.packing import Shelves


class Pages:
    """Textures as arrays."""

    def __init__(self):
        self.pages, self.created = {}, 0

    def create_page(self, size):
        self.created += 1
        self.pages[self.created] = np.zeros((size, size, 4), np.uint8)
        return self.created

    def write(self, page, x, y, pixels):
        self.pages[page][y : y + pixels.shape[0], x : x + pixels.shape[1]] = pixels

    def delete_page(self, page):
        del self.pages[page]


def rows(patches):
    return np.frombuffer(patches).reshape(-1, 9)


def bitmap(width, height, seed=0):
    return Bitmap(np.asarray(noise(width, height, seed).convert("RGBA")))


def test_slots_never_overlap_and_all_space_comes_back():
    chance, shelves, used, slots = random.Random(1), Shelves(128), np.zeros((128, 128), int), []
    for _ in range(3000):
        if slots and chance.random() < 0.48:
            slot, change = slots.pop(chance.randrange(len(slots))), -1
            shelves.give(slot)
        elif slot := shelves.take(chance.randint(1, 40), chance.randint(1, 40)):
            slots.append(slot)
            change = 1
        else:
            continue
        area = used[slot.y : slot.y + slot.height, slot.x : slot.x + slot.width]
        area += change
        assert area.shape == (slot.height, slot.width)
        assert used.max() <= 1
    for slot in slots:
        shelves.give(slot)
    assert shelves.take(128, 128)


def test_a_picture_larger_than_a_page_is_whole_in_its_patches():
    pages, picture = Pages(), bitmap(150, 70)
    rebuilt = np.zeros_like(picture.pixels)
    for patch in rows(Atlas(pages, 64).patches(picture)):
        left, top, right, bottom = np.rint(patch[:4] * (150, 70, 150, 70)).astype(int)
        x0, y0, x1, y1 = np.rint(patch[4:8] * 64).astype(int)
        rebuilt[top:bottom, left:right] = pages.pages[patch[8]][y0:y1, x0:x1]
    assert (rebuilt == picture.pixels).all()


def test_transparent_margins_are_not_rasterised():
    pixels = np.zeros((100, 100, 4), np.uint8)
    pixels[40:60, 10:20] = 255
    picture = Bitmap(pixels)
    assert rows(Atlas(Pages(), 256).patches(picture))[:, :4].tolist() == [[0.09, 0.39, 0.21, 0.61]]


def test_space_is_reused_and_empty_pages_are_deleted():
    pages = Pages()
    atlas = Atlas(pages, 64)
    for size in list(range(1, 60)) * 3:
        atlas.patches(bitmap(size, 60 - size))
        atlas.collect()
    assert (pages.created, len(atlas)) == (1, 0)
    crowd = [bitmap(40, 40) for _ in range(9)]
    assert len({rows(atlas.patches(picture))[0, 8] for picture in crowd}) == 9
    crowd.clear()
    atlas.collect()
    assert (len(pages.pages), len(atlas)) == (1, 0)


def test_a_changing_score_and_passing_pictures_leak_nothing(monkeypatch, small):
    use_renderer(monkeypatch, "opengl")
    small.label(lambda: f"Score {small.steps * 7919}", 5, 5)
    gc.collect()
    small.screenshot()
    with any_context() as context:
        atlas = renderer_for(context).atlas
    before, pages = len(atlas), len(atlas._pages)  # noqa: SLF001
    for number in range(100):
        entity = small.spawn(hv.Gob(hv.disc(150, (number, 0, 0)), 50, 50))
        small.step()
        small.screenshot()
        small.despawn(entity)
    gc.collect()
    small.screenshot()
    # Each digit on each quarter of a pixel, and no more than the last few of the hundred discs.
    assert len(atlas) <= before + 10 * 4 + 3
    assert len(atlas._pages) == pages  # noqa: SLF001

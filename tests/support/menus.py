"""Using menus as a player does."""


def tap(scene, *controls):
    """Each in a step of its own. "lshift+tab" holds one for the other."""
    for chord in " ".join(controls).split():
        *held, control = chord.split("+")
        keys = scene.stack.top.input
        for name in held:
            keys.press(name)
        keys.tap(control)
        for name in held:
            keys.release(name)
        scene.stack.step()


def point(widget, across=0.5, down=0.5):
    left, top, right, bottom = widget.rect
    return left + (right - left) * across, top + (bottom - top) * down


def click(scene, widget, across=0.5, down=0.5):
    scene.input.click(*point(widget, across, down), screen=True)
    scene.stack.step()


def drag(scene, start, end):
    scene.input.move_pointer(*start, screen=True)
    scene.input.press("mouse_left")
    scene.stack.step()
    scene.input.move_pointer(*end, screen=True)
    scene.stack.step()
    scene.input.release("mouse_left")
    scene.stack.step()


def write(scene, text):
    scene.input.type_text(text)
    scene.stack.step()


def within(widget):
    yield widget
    for child in widget.children:
        yield from within(child)


def labelled(widget, label):
    return next(it for it in within(widget) if it.label == label)


def focused(menu):
    return next((it.label or it.name for it in within(menu) if it.focused), None)


def heard(world, kind):
    events = []
    world.on(kind, events.append)
    return events

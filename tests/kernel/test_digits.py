import base64
import random

import pytest

from ecs_hyperview.kernel.fields.digits import to_bytes, to_text


def outcome(decode, text):
    try:
        return decode(text)
    except ValueError:
        return None


@pytest.mark.parametrize("length", [*range(16), 1000, 1001, 1002])
def test_base64_agrees_with_the_standard_library_on_good_text_and_bad(length):
    chance = random.Random(length)
    data = chance.randbytes(length)
    text = base64.b64encode(data).decode()
    assert (to_text(data), to_text(bytearray(data)), to_bytes(text)) == (text, text, data)
    for _ in range(100):
        place, odd = chance.randint(0, len(text)), chance.choice(["====", *"=-\n\0é€A"])
        damaged = text[:place] + odd + text[place + chance.randrange(2) :]
        wanted = outcome(lambda it: base64.b64decode(it, validate=True), damaged)
        assert outcome(to_bytes, damaged) == wanted

"""Damages a file's bytes, for fuzzing."""


def mangled(data, chance):
    """The data with a few bytes changed, dropped or repeated, or with its end cut off."""
    data = bytearray(data)
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(min(len(data), chance.choice([64, len(data)])) or 1)
        data[at : at + chance.choice([1, 1, 1, 4, len(data)])] = chance.choice(
            [b"", b"\0", b"\xff", b"\x7f\xff\xff\xff", chance.randbytes(1), data[at : at + 8]]
        )
    return bytes(data)

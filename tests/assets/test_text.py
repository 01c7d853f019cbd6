import pytest

from ecs_hyperview.assets.text import decode_text, read_bytes, read_json
from ecs_hyperview.errors import BadFileError, MissingFileError


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "cp1252"]
)
def test_any_usual_encoding_and_line_end_gives_the_same_text(encoding):
    assert decode_text('{"é":\r\n1}\r'.encode(encoding), "it") == '{"é":\n1}\n'


@pytest.mark.parametrize(
    ("declared", "real"), [("Shift_JIS", "shift_jis"), ("KOI8-R", "koi8-r"), ("UTF-16", "utf-8")]
)
def test_an_xml_declaration_is_followed_when_it_can_be_true(declared, real):
    text = f'<?xml version="1.0" encoding="{declared}"?><a>Ж</a>'
    assert decode_text(text.encode(real), "it") == text


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b'{"a":\n}', "line 2, column 1"),
        (b"[" * 200_000, "nested|not valid"),
        (b"1" * 5000, "too long"),
        (b"\x81\x8d", "not utf-8"),
        (b'<?xml encoding="zlib"?>', "unknown encoding"),
    ],
    ids=["empty", "syntax", "deep", "digits", "binary", "codec"],
)
def test_bad_json_is_refused_by_cause(tmp_path, data, cause):
    (tmp_path / "a.json").write_bytes(data)
    with pytest.raises(BadFileError, match=cause):
        read_json(tmp_path / "a.json")


def test_a_missing_or_oversized_file_is_refused(tmp_path):
    with pytest.raises(MissingFileError):
        read_bytes(tmp_path / "a")
    (tmp_path / "a").write_bytes(b"12345")
    with pytest.raises(BadFileError, match="the limit is 4"):
        read_bytes(tmp_path / "a", limit=4)

import pytest

from ecs_hyperview.assets.parsing import FormatError, xml_elements
from ecs_hyperview.assets.text import decode_json, decode_text, read_bytes
from ecs_hyperview.errors import BadFileError, MissingFileError


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32"]
)
def test_any_usual_encoding_and_line_end_gives_the_same_text(encoding):
    assert decode_text('{"é":\r\n1}\r'.encode(encoding), "it") == '{"é":\n1}\n'


@pytest.mark.parametrize("encoding", ["UTF-8", "KOI8-R", "UTF-16"])
def test_an_xml_declaration_is_followed(encoding):
    text = f'<?xml version="1.0" encoding="{encoding}"?><a b="Ж"/>'
    assert xml_elements(text.encode(encoding), 1) == [("a", {"b": "Ж"})]


@pytest.mark.parametrize("declared", ["Shift_JIS", "UTF-16", "zlib", "nothing", "UTF-8"])
def test_xml_in_another_encoding_is_refused_by_cause(declared):
    text = f'<?xml version="1.0" encoding="{declared}"?><a b="Ж"/>'
    with pytest.raises(FormatError, match="not saved as UTF-8"):
        xml_elements(text.encode("shift_jis"), 1)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b'{"a":\n}', "line 2, column 1"),
        (b"[" * 200_000, "nested|not valid"),
        (b"1" * 5000, "too long"),
        ('["é"]'.encode("cp1252"), "not Unicode text.*position 2.*save it as UTF-8"),
    ],
    ids=["empty", "syntax", "deep", "digits", "cp1252"],
)
def test_bad_json_is_refused_by_cause(tmp_path, data, cause):
    (tmp_path / "a.json").write_bytes(data)
    with pytest.raises(BadFileError, match=cause):
        decode_json(read_bytes(tmp_path / "a.json"), "it")


def test_a_missing_or_oversized_file_is_refused(tmp_path):
    with pytest.raises(MissingFileError):
        read_bytes(tmp_path / "a")
    (tmp_path / "a").write_bytes(b"12345")
    with pytest.raises(BadFileError, match="the limit is 4"):
        read_bytes(tmp_path / "a", limit=4)

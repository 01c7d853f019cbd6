"""`hv.tr`, `.po` files, and menus in other languages."""

import gettext
import io

import pytest
from babel.messages import mofile, pofile

import ecs_hyperview as hv
from ecs_hyperview.systems.labels import shown
from ecs_hyperview.systems.translation import FRAMEWORK_WORDS, OriginalLayout
from ecs_hyperview.tools.cli.main import main

POLISH_RULE = "(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2)"
POLISH = rf"""# As Poedit saves it.
msgid ""
msgstr ""
"Language: pl\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=3; "
"plural={POLISH_RULE};\n"
"X-Generator: Poedit 3.4\n"

#: game.py:3
#, python-brace-format
msgid "{{n}} coin"
msgid_plural "{{n}} coins"
msgstr[0] "jedna moneta"
msgstr[1] "{{n}} monety"
msgstr[2] "{{n}} monet"

#, fuzzy
#| msgid "Begin"
msgid "Start"
msgstr "Zacznij"

msgctxt "verb"
msgid "Play"
msgstr "Grać"

msgid "Play"
msgstr ""
"Gr"
"aj"

msgid "Quit"
msgstr ""

msgid "[b]{{name}}[/b] wins"
msgstr "Wygrywa [i]{{name}}[/i]"

#~ msgid "Old"
#~ msgstr "Stary"
"""


def po(**entries):
    return "".join(f'msgid "{key}"\nmsgstr "{value}"\n\n' for key, value in entries.items())


@pytest.fixture
def write(tmp_path):
    (tmp_path / "locale").mkdir()

    def write(code, text, **manner):
        (tmp_path / "locale" / f"{code}.po").write_text(text, **{"encoding": "utf-8"} | manner)

    return write


@pytest.fixture
def make(tmp_path):
    return lambda: hv.Scene(assets=tmp_path, title="Translated")


@pytest.fixture
def scene(make):
    return make()


@pytest.mark.parametrize("manner", [{}, {"encoding": "utf-8-sig", "newline": "\r\n"}])
def test_a_file_reads_as_gettext_reads_it(scene, write, manner):
    write("pl", POLISH, **manner)
    hv.set_language(scene, "pl-PL")
    mofile.write_mo(compiled := io.BytesIO(), pofile.read_po(io.StringIO(POLISH)))
    oracle = gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))
    for text in ("Start", "Play", "Quit", "Old", "Unknown"):
        assert shown(scene, hv.tr(text)) == oracle.gettext(text)
    for n in range(130):
        wanted = oracle.ngettext("{n} coin", "{n} coins", n).format(n=n)
        assert shown(scene, hv.tr("{n} coin", "{n} coins", n=n)) == wanted
    assert shown(scene, hv.tr("Play")) == "Graj"


def test_a_translation_has_its_own_tags_and_a_value_stays_text(scene, write):
    write("pl", POLISH)
    hv.set_language(scene, "pl")
    words = shown(scene, hv.rich(hv.tr("[b]{name}[/b] wins"), name="[b]{x}"))
    assert str(words) == "Wygrywa [b]{x}"
    assert [it.italic for it in words.styles] == [False] * 8 + [True] * 6
    assert shown(scene, hv.rich("{a}!", a=hv.tr("Play"))) == "Graj!"


def test_a_change_shows_at_once_in_the_whole_stack_and_changes_no_state(make, write):
    def fill(scene, text):
        scene.label(text, 10, 10)
        scene.add_button(text, 400, 100)
        hv.ui.menu(scene, hv.ui.button(text))
        scene.step()
        return scene

    write("pl", POLISH)
    below, above, plain = fill(make(), hv.tr("Play")), make(), fill(make(), "Graj")
    english, state = below.screenshot(), below.state_hash()
    below.stack.push(above)
    hv.set_language(above, "pl")
    assert below.screenshot() == plain.screenshot() != english
    hv.set_language(above, "en")
    assert below.screenshot() == english
    above.stack.pop()
    hv.set_language(below, "pl")
    assert below.state_hash() == state


def test_a_translated_text_is_saved_and_a_load_keeps_the_language(scene, write, tmp_path):
    write("pl", POLISH)
    label = scene.label(hv.tr("{n} coin", "{n} coins", n=3), 0, 0)
    scene.save(tmp_path / "s.json")
    scene.despawn(label)
    hv.set_language(scene, "pl")
    scene.load(tmp_path / "s.json")
    assert shown(scene, scene.get(label, hv.Text).text) == "3 monety"


@pytest.mark.parametrize(
    ("original", "wrong", "message"),
    [
        ("Hi {name}", "Hallo {nmae}", r"no place \{nmae\}; it has \{name\}"),
        ("Hi {name}", "Hallo", r"lacks the original's place \{name\}"),
        ("Hi {name}", "{name.__class__}", "is no place"),
        ("Hi {name}", "{name:999d}", r"no place \{name:999d\}"),
        ("Hi", "Hallo {", "is no place"),
        ("[b]Hi[/b]", "[fett]Hallo[/fett]", r"\[fett\]"),
        ("[b]Hi[/b]", "[img=../secret.png]", r"no \[img=../secret.png\]"),
    ],
)
def test_a_wrong_translation_is_named_with_its_line(scene, write, original, wrong, message):
    write("de", po(Yes="Ja") + "#: game.py:1\n" + po(**{original: wrong}))
    with pytest.raises(hv.BadFileError, match=f"de.po', line 6: .*{message}"):
        hv.set_language(scene, "de")


def test_a_plural_rule_runs_no_code_and_a_missing_file_is_named(scene, write):
    write("de", po(**{"": "Plural-Forms: nplurals=2; plural=__import__('os').getpid();\\n"}))
    with pytest.raises(hv.BadFileError, match="bad rule in Plural-Forms"):
        hv.set_language(scene, "de")
    with pytest.raises(hv.MissingFileError, match=r"no locale/fr.po.*found: de"):
        hv.set_language(scene, "fr")


def widgets(widget):
    return [widget, *(it for child in widget.children for it in widgets(child))]


@pytest.mark.desktop
def test_options_start_from_the_systems_language_and_keep_the_choice(make, write, monkeypatch):
    write("de", po(Back="Zurück", **{"The name of this language": "Deutsch"}))
    write("pl", POLISH)
    monkeypatch.setenv("LANGUAGE", "fr:de_AT")
    menu = hv.ui.options(scene := make())
    (row,) = (it for it in widgets(menu) if it.label == "Language")
    assert (row.value, shown(scene, hv.tr("Back"))) == ("Deutsch", "Zurück")
    row.focus()
    scene.input.tap("left")
    scene.step(2)
    assert (row.value, shown(scene, hv.tr("Back"))) == ("English", "Back")
    hv.load_options(later := make(), "Translated")
    assert shown(later, hv.tr("Back")) == "Back"


@pytest.mark.parametrize("word", ["Press a key or button", "Also", "Space", "Jump", "Back"])
def test_every_word_of_the_options_follows_the_language_and_the_screens_words(make, write, word):
    def picture(language=None, words=None):
        scene = make()
        scene.input.bind(jump="space", fire="space", duck="s")
        menu = hv.ui.options(scene, words=words)
        hv.set_language(scene, language)
        next(it for it in widgets(menu) if it.label == "Duck").focus()
        scene.input.tap("enter")
        scene.step(2)
        return scene.screenshot()

    write("de", po(**{word: "Etwas"}))
    assert picture("de") == picture(words={word: "Etwas"}) != picture()


def test_a_menu_fits_longer_words_unless_its_layout_is_pinned(scene, write):
    write("de", po(Go="Jetzt unverzüglich in die Höhle hinabsteigen"))
    hv.ui.menu(scene, button := hv.ui.button(hv.tr("Go")))
    before = button.rect
    hv.set_language(scene, "de")
    wanted, _ = hv.measure_text(scene, hv.tr("Go"), size=20)
    assert before[2] - before[0] < wanted < button.rect[2] - button.rect[0]
    scene.add_resource(OriginalLayout())
    assert button.rect == before


def test_right_to_left_mirrors_rows_sliders_and_arrows(scene, write):
    write("he", po(Yes="כן"))
    first, second, slider = hv.ui.button("A"), hv.ui.button("B"), hv.ui.slider("S", 0.5)
    hv.ui.menu(scene, hv.ui.row(first, second), slider)
    hv.set_language(scene, "he")
    assert first.rect[0] > second.rect[2]
    scene.input.tap("left")
    scene.step(2)
    assert second.focused
    left, top, _, bottom = slider.rect
    scene.input.click(left + 20, (top + bottom) / 2)
    scene.step(2)
    assert slider.value == 1
    scene.input.tap("right")
    scene.step(2)
    assert slider.value == 0.9


@pytest.mark.parametrize("translation", ["Kurz.", "Ein viel längerer Satz als zuvor. " * 14])
def test_a_dialogue_takes_the_same_presses_in_every_language(make, write, translation):
    original = "A line that runs to a second page of the box. " * 7
    write("de", po(**{original: translation}, Yes="Jawohl, selbstverständlich, unbedingt"))
    runs = []
    for language in ("en", "de"):
        hv.set_language(scene := make(), language)
        hv.ui.dialogue(scene, hv.tr(original), choices=[hv.tr("Yes")])
        runs.append([])
        while hv.ui.active(scene):
            scene.step(20)
            runs[-1].append((scene.state_hash(), scene.screenshot().tobytes()))
            scene.input.tap("enter")
            scene.step()
    assert [state for state, _ in runs[0]] == [state for state, _ in runs[1]]
    assert all(one != other for (_, one), (_, other) in zip(*runs, strict=True))


def test_the_command_lists_every_text_and_keeps_what_is_translated(tmp_path, capsys):
    game, file = tmp_path / "game.py", tmp_path / "locale" / "pl.po"
    game.write_text('hv.tr("Play")\ntr("{n} coin", "{n} coins", n=2)\nkeys.bind(dig_down="s")\n')
    assert main(["translate", str(game), "pl"]) == 0
    catalog = pofile.read_po(io.BytesIO(file.read_bytes()))
    assert all(it in catalog for it in ("Play", "Dig down", "Page Up", *FRAMEWORK_WORDS))
    assert catalog["{n} coin"].string == ("", "", "")
    assert catalog["The name of this language"].string == "Polski"

    file.write_text(POLISH, "utf-8")
    game.write_text('hv.tr("Play")\nhv.tr("New")\n')
    assert main(["translate", str(tmp_path), "pl"]) == 0
    catalog = pofile.read_po(io.BytesIO(file.read_bytes()))
    assert (catalog["Play"].string, catalog["Play"].locations) == ("Graj", [("game.py", 1)])
    assert (catalog["New"].string, catalog["{n} coin"].string[2]) == ("", "{n} monet")
    assert main(["translate", str(game), "../x"]) == 2
    assert "no language's code" in capsys.readouterr().err

import re
from dataclasses import replace
from functools import cache

import pytest

from engine import MapSettings, ZoneType, generate_map, read_map, write_map
from engine.errors import GroundplanError
from engine.files.folders import user_folders
from engine.seeds import Stream
from engine.zones.appearance import COUNTRYSIDE, Drawing
from engine.zones.editing import annotate, places, town
from engine.zones.editing.locks import kept_land
from engine.zones.formats.presets import BUILT_IN_PRESETS
from engine.zones.growth.generate import generate_around
from engine.zones.looks import LOOKS
from engine.zones.naming.set_file import KINDS, LETTERED_WORDS
from engine.zones.naming.sets import BUILT_IN_SETS, check_set, copy_for_editing, load_set, set_labels
from engine.zones.settings import MAX_NAME_LENGTH, MAX_ZONES
from engine.zones.town.places import without_names

PRESETS = {preset.name: preset for preset in BUILT_IN_PRESETS}
EVERY_SET = [(key, era) for key in BUILT_IN_SETS for era in ("medieval", "modern")]


@cache
def built(preset="Hamlet", **choices):
    drawing = Drawing(**{**PRESETS[preset].drawing, **choices})
    return town.with_town(annotate.with_drawing(generate_map(PRESETS[preset].settings, "names"), drawing))


def named(zone_map, key):
    return town.after_edit(zone_map, annotate.with_drawing(zone_map, zone_map.drawing.with_name_set(key)))


def all_names(zone_map):
    """A landmark that shares its zone's name counts once."""
    shared = [(use, name) for use in ("temple", "keep") for name in zone_map.names.values()]
    place_names = (place.name for place in zone_map.places.values() if (place.use, place.name) not in shared)
    return [zone_map.title, *zone_map.names.values(), *place_names, *zone_map.street_names.values()]


def drawn(key, *kinds, is_modern=False, times=150):
    name_set, stream = load_set(key, is_modern=is_modern), Stream("names", key)
    return {name_set.draw(kind, stream) for kind in kinds or KINDS for _ in range(times)}


def own_set(text, name="Elvish", encoding="utf-8"):
    user_folders().names.mkdir(parents=True, exist_ok=True)
    (path := user_folders().names / f"{name}.txt").write_bytes(text.encode(encoding))
    return path


@pytest.mark.parametrize(("key", "era"), EVERY_SET)
def test_every_set_names_every_look_and_use_in_clean_words(key, era):
    names = drawn(key, is_modern=era == "modern", times=40)
    assert [name for name in names if not re.fullmatch(r"[A-ZÁÉÍÓÚÄÖÜ][\w’&\- ]{2,44}", name)] == []
    for kind in KINDS:
        assert any(len(drawn(key, kind, is_modern=era == "modern", times=times)) >= 15 for times in (40, 2000)), kind


@pytest.mark.slow
@pytest.mark.parametrize(("key", "era"), EVERY_SET)
def test_a_city_repeats_no_name(key, era):
    names = all_names(built("Dense city", names=key, era=era))
    assert len({name.casefold() for name in names}) == len(names) > 40


@pytest.mark.slow
@pytest.mark.parametrize(("key", "era"), EVERY_SET)
def test_the_most_zones_that_a_map_can_have_need_no_numbers(key, era):
    types = tuple(ZoneType(look, MAX_ZONES // len(LOOKS), MAX_ZONES // len(LOOKS), 1, MAX_ZONES) for look in LOOKS)
    zone_map = replace(
        generate_map(MapSettings(100, 100, "scattered", types), "a"), drawing=Drawing(names=key, era=era)
    )
    assert len({name.casefold() for name in zone_map.names.values()}) == len(zone_map.zones)
    assert [name for name in zone_map.names.values() if name[-1].isdigit()] == []


@pytest.mark.parametrize("is_modern", [False, True])
def test_spanish_contracts_its_articles_and_spells_its_compounds(is_modern):
    names = drawn("spanish", is_modern=is_modern)
    assert [name for name in names if re.search(r"\b(de|a) el\b|srr|[ae]r(eal|ubi|edond)|\bla Águila", name)] == []
    assert any(" del " in name for name in names)


# Written out here, and not read from the set, so that a wrong gender in the set fails.
@pytest.mark.parametrize(
    ("key", "kind", "pattern", "right"),
    [
        ("spanish", "place: inn", r"^\w+ Lobo (Negr|Coj)", {"El Lobo Negro", "El Lobo Cojo"}),
        ("spanish", "place: inn", r"^\w+ Liebre (Negr|Azul)", {"La Liebre Negra", "La Liebre Azul"}),
        ("spanish", "place: inn", r"^Mesón .* (León|Mula)$", {"Mesón del León", "Mesón de la Mula"}),
        (
            "spanish",
            "zone: mountains",
            r"^(Picos|Cumbres) (Roj|Gris)",
            {"Picos Rojos", "Picos Grises", "Cumbres Rojas", "Cumbres Grises"},
        ),
        ("spanish", "zone: fields", r"^\w+ (Olivar|Trigales|Viñas)$", {"El Olivar", "Los Trigales", "Las Viñas"}),
        (
            "spanish",
            "title",
            r"^(Villa|Monte|Casas)(nuev\w+|r+eal\w*)$",
            {"Villanueva", "Montenuevo", "Casasnuevas", "Villarreal", "Monterreal", "Casasreales"},
        ),
        (
            "german",
            "place: inn",
            r"^\w+ Gold\w+ (Löwe|Krone|Lamm)",
            {"Zum Goldenen Löwen", "Zur Goldenen Krone", "Zum Goldenen Lamm"},
        ),
        ("german", "place: inn", r"^Gasthaus .* (Bär|Sonne)", {"Gasthaus zum Bären", "Gasthaus zur Sonne"}),
        (
            "german",
            "zone: mountains",
            r"^Grau\w* (Kamm|Spitze|Horn|Berge)",
            {"Grauer Kamm", "Graue Spitze", "Graues Horn", "Graue Berge"},
        ),
        (
            "german",
            "zone: houses",
            r"^A[mn] (\w+ )?(Turm|Mauer|Tor|Gärten)$",
            {"Am Turm", "An der Mauer", "Am Tor", "An den Gärten"},
        ),
        ("german", "zone: woods", r"^I[mn] .*Dunk\w+ (Wald|Holz)", {"Im Dunklen Wald", "Im Dunklen Holz"}),
    ],
)
def test_articles_and_adjectives_agree_with_their_noun(key, kind, pattern, right):
    assert {name for name in drawn(key, kind, times=15_000) if re.search(pattern, name)} == right


# A noun's ending tells its gender, but for these.
SPANISH_FEMININE = {"Liebre", "Torre", "Torres", "Cumbres", "Fuente"}


def test_every_spanish_colour_agrees_with_the_ending_of_its_noun():
    pairs = {found.groups() for name in drawn("spanish", times=900) if (found := re.search(r"(\w+) Negr(\w+)$", name))}
    assert len(pairs) > 40
    for noun, ending in pairs:
        is_feminine = noun in SPANISH_FEMININE or noun.endswith(("a", "as"))
        assert ending == ("a" if is_feminine else "o") + "s" * noun.endswith("s"), noun


def test_german_contracts_its_articles():
    names = drawn("german") | drawn("german", is_modern=True)
    assert [name for name in names if re.search(r"(?i)\b((zu|an|in|bei) dem|zu der)\b", name)] == []


@pytest.mark.parametrize(
    ("key", "new", "old"),
    [
        ("spanish", ["Avenida", "Hotel", "Polígono", "Parque"], "Posada|Mesón|Castillo|Abadía|Camino|Fragua|Zoco"),
        ("german", ["Bahnhofstraße", "Hotel", "Gewerbegebiet", "Café"], "^Zum |^Zur |^Burg |Abtei|Zunft|Hufschmied"),
        ("modern", ["Avenue", "Hotel", "Downtown", "Pharmacy"], "Castle|Abbey|Forge|Guildhall|Keep|Shambles"),
    ],
)
def test_a_modern_town_reads_as_todays(key, new, old):
    names = drawn(key, is_modern=True)
    assert [word for word in new if not any(word in name for name in names)] == []
    assert [name for name in names if re.search(old, name)] == []


def test_the_era_brings_its_own_set_unless_another_was_chosen():
    assert (Drawing().name_set, Drawing().in_era("modern").name_set) == ("english", "modern")
    assert Drawing().with_name_set("spanish").in_era("modern").name_set == "spanish"
    assert Drawing().with_name_set("spanish").with_name_set("english").in_era("modern").name_set == "modern"


def test_another_set_renames_all_that_was_suggested_and_moves_nothing():
    english = built()
    spanish = named(english, "spanish")
    assert not set(all_names(english)) & set(all_names(spanish))
    assert len(all_names(english)) == len(all_names(spanish))
    assert without_names(spanish.town) == without_names(english.town)
    assert not spanish.is_handmade
    assert (spanish, named(spanish, "english")) == (built(names="spanish"), english)


@pytest.mark.parametrize("is_edited", [False, True])
def test_another_set_keeps_what_was_typed(is_edited):
    zone_map = built()
    typed, noted, *_ = zone_map.places
    if is_edited:
        zone_map = town.remove_building(zone_map, next(each.id for each in zone_map.town.buildings if not each.name))
    zone_map = annotate.set_title(annotate.rename_zone(zone_map, 1, "My Square"), "My Town")
    zone_map = places.change_place(places.change_place(zone_map, typed, name="My Inn"), noted, note="Haunted")
    zone_map = places.rename_street(zone_map, zone_map.town.river.id, "My River")
    german = named(zone_map, "german")
    assert set(all_names(german)) & set(all_names(zone_map)) == {"My Square", "My Town", "My Inn", "My River"}
    assert (german.places[noted].note, len(all_names(german))) == ("Haunted", len(all_names(zone_map)))
    assert without_names(german.town) == without_names(zone_map.town)


def test_a_secret_name_decides_no_public_one():
    house, other, *_ = (each.id for each in built().town.buildings if not each.name)
    edited = town.remove_building(built(), other)
    spanish = named(edited, "spanish")
    secret = places.change_place(edited, house, name=next(iter(spanish.places.values())).name)
    assert named(secret, "spanish").town == spanish.town


def test_a_locked_zone_takes_its_name_into_the_next_map():
    spanish = named(built(), "spanish")
    grown = generate_around(kept_land(spanish, frozenset({1, 3})), spanish.settings, "next")[0]
    names = annotate.with_drawing(grown, spanish.drawing).names
    assert (names[1], names[3]) == (spanish.names[1], spanish.names[3])


@pytest.mark.parametrize(("key", "sea"), [("spanish", "Muelle|Embarcadero|Ribera"), ("german", "kai$|lände$|hafen$")])
def test_no_quay_lies_inland(key, sea):
    zone_map = generate_map(MapSettings(types=(ZoneType("Market", 30, 30, 40, 1200),)), "coast")
    coast, inland = (
        annotate.with_drawing(zone_map, Drawing(names=key, surround=each)) for each in ("sea", COUNTRYSIDE)
    )
    assert [any(re.search(sea, name) for name in each.names.values()) for each in (coast, inland)] == [True, False]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("[place: inn]\nThe Añejo, Lúthien’s Rest\n", "utf-8"),
        ("# Mine\r\n\r\n [ Place : Inn ]  # by the gate\r\nThe  Añejo;\r\n\tLúthien’s Rest,\r\n", "utf-8-sig"),
        ('[place: inn],,\n"The Añejo","Lúthien’s Rest x3",\n', "cp1252"),
        ("[place: inn]\nThe {Drink}\n[words: drink]\nAñejo\n[place: inn]\nLúthien’s Rest # Closed, alas", "utf-16"),
    ],
)
def test_a_users_own_file_joins_the_list_however_it_was_saved(text, encoding):
    own_set(text, encoding=encoding)
    assert list(set_labels().values())[-1] == "Elvish"
    assert (
        drawn("elvish", "place: inn")
        == drawn("elvish", "place: inn", is_modern=True)
        == {"The Añejo", "Lúthien’s Rest"}
    )


def test_what_a_file_lacks_comes_from_the_set_that_it_is_based_on():
    own_set("[based on]\nSPANISH\n[words: bestia]\nQuimera (f)\n[words: color]\nNegr{o}")
    assert "La Quimera Negra" in drawn("elvish", "place: inn")
    own_set("[title]\nRivendale")
    assert "Main Street" in drawn("elvish", "place: road", is_modern=True) - drawn("elvish", "place: road")


def test_a_list_that_runs_out_leaves_nothing_without_a_name():
    own_set("[zone: houses, fields]\nHome\n[place: inn, shop, smithy]\nThe Only One\n[only: north]\n*e*")
    names = all_names(named(built(), "elvish"))
    assert len(set(names)) == len(all_names(built()))
    assert "The Only One" in names
    assert max(map(len, names)) <= MAX_NAME_LENGTH


@pytest.mark.parametrize("key", BUILT_IN_SETS)
def test_a_copy_for_editing_gives_the_names_of_its_original(key):
    path = copy_for_editing(key)
    check_set(own := path.stem.casefold())
    one, other = Stream("a", "b"), Stream("a", "b")
    copy, original = load_set(own, is_modern=False), load_set(key, is_modern=False)
    assert [copy.draw(kind, one) for kind in KINDS] == [original.draw(kind, other) for kind in KINDS]
    assert "Written by a language model" in path.read_text(encoding="utf-8")


def test_a_file_with_the_name_of_one_of_ours_is_listed_beside_it():
    own_set("[title]\nMadrid", "Spanish.txt")
    assert (drawn("my spanish", "title"), "Madrid" in drawn("spanish", "title")) == ({"Madrid"}, False)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("The Rat", "line 1: “The Rat” is under no heading. Put one such as [place: inn] above it"),
        ("\n[place: inn\nRat", "line 2: A heading needs [ before it, ] after it"),
        ("[zone: wods]\nA", "line 1: There is no heading “[zone: wods]”. Did you mean “woods”?"),
        ("[inn]\nA", "line 1: There is no heading “[inn]”. Write [place: inn]."),
        ("[title]\n[place: inn]\nA", "line 1: [title] has nothing under it. Add to it, or remove it."),
        ("[title]\nA\n{tre} Town", "line 3: There is no word list “tre”. Did you mean “tree”?"),
        ("[modern title]\n{qqq}", "line 2: There is no word list “qqq”. Add [words: qqq], with words under it."),
        ("[title]\n{tree Town", "line 2: “{tree Town” has a curly bracket without its partner."),
        ("[words: a]\n{b}\n[words: b]\n{a}", "line 4: The word list “a” leads back to itself."),
        ("[title]\nA x0", "line 2: “A x0” is drawn 0 times as often. Make that 1 to 99."),
        ("[title]\n" + "a" * 61, "needs 1 to 60 characters. Put a comma between two names."),
        ("[genders]\nm, f\n[title]\nA (n)", "line 4: “A (n)” has an unknown gender. Write m or f"),
        ("[genders]\nm, f\n[title]\nle/la/les", "line 4: “le/la/les” has 3 forms. Give one for each gender: m/f."),
        ("[spelling]\nde le", "line 2: “de le” needs two spellings"),
        ("[based on]\nFrench", "line 2: Under [based on], write just one of English, Spanish"),
        ("[title]\n" + "{a}" * 20 + "\n[words: a]\n" + "{hue}" * 20, "line 2: With its word lists, this makes names"),
        ("# Nothing yet", "It has no names."),
        ("[title]\n" + "A,\n" * 90_000, "over the limit of 256 KB"),
    ],
    ids=lambda value: value[:24],
)
def test_a_faulty_file_is_refused_with_its_name_its_line_and_the_mend(text, message):
    own_set(text)
    with pytest.raises(GroundplanError, match=rf"^Elvish\.txt.*{re.escape(message)}"):
        check_set("elvish")


@pytest.mark.parametrize("fate", ["deleted", "spoiled"])
def test_a_map_opens_whole_without_its_set_and_can_be_edited(tmp_path, fate):
    path = own_set("[based on]\nFantasy\n[title]\nRivendale")
    elvish = named(built(), "elvish")
    write_map(elvish, tmp_path / "map.groundplan")
    path.unlink() if fate == "deleted" else path.write_text("[")
    opened = read_map(tmp_path / "map.groundplan")
    assert (opened, opened.title, all_names(opened)) == (elvish, "Rivendale", all_names(elvish))
    assert annotate.with_drawing(opened, replace(opened.drawing, theme="ink")).names == elvish.names
    assert annotate.reroll_title(opened, "a").title == annotate.reroll_title(built(), "a").title


@pytest.mark.parametrize("key", ["spanish", "german"])
def test_a_set_in_another_language_translates_all_the_lettering(key):
    translated = load_set(key, is_modern=False).translated
    assert [word for word in LETTERED_WORDS if translated(word) == word] == ["N"]


def test_an_own_set_translates_some_lettering_and_its_base_the_rest():
    own_set("[based on]\nGerman\n[lettering]\nn = Ш, MILES = вёрст, game master's key = Ключ")
    translated = load_set("elvish", is_modern=False).translated
    assert list(map(translated, ("N", "miles", "Game master’s key", "feet"))) == ["Ш", "вёрст", "Ключ", "Fuß"]


@pytest.mark.parametrize(
    ("line", "words"), [("kilometers = x", "Did you mean “kilometres”"), ("miles", "miles = millas")]
)
def test_faulty_lettering_is_refused_with_its_line(line, words):
    own_set(f"[lettering]\n{line}")
    with pytest.raises(GroundplanError, match=f"line 2.*{words}"):
        check_set("elvish")


@pytest.mark.slow
@pytest.mark.parametrize(("key", "era"), EVERY_SET)
def test_the_one_church_of_a_small_zone_has_its_name_also_after_a_change_of_set(key, era):
    types = ZoneType("Church", 1, 1, 16, 16, place="centre"), ZoneType("Houses", 1, 1, 120, 120)
    zone_map = generate_map(MapSettings(14, 100, "scattered", types), "1")
    zone_map = town.with_town(replace(zone_map, drawing=Drawing("town", surround=COUNTRYSIDE, era=era, names=key)))
    for each in (zone_map, named(replace(zone_map, edited=True), "fantasy" if key == "german" else "german")):
        assert [place.name for place in each.places.values() if place.use == "temple"] == [each.names[1]]


@pytest.mark.parametrize(("plots", "is_shared"), [(14, True), (40, False)])
def test_a_keep_has_the_name_of_its_zone_only_if_that_is_small(plots, is_shared):
    types = ZoneType("Castle", 1, 1, plots, plots, place="centre"), ZoneType("Fields", 1, 1, 200, 200)
    zone_map = generate_map(MapSettings(16, 100, "scattered", types), "1")
    zone_map = town.with_town(replace(zone_map, drawing=Drawing("town", surround=COUNTRYSIDE)))
    [keep] = (place.name for place in zone_map.places.values() if place.use == "keep")
    assert (keep in zone_map.names.values()) == is_shared

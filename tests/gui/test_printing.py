"""The sheets, read back from their PDFs."""

import re
from collections import Counter
from itertools import cycle, pairwise
from unicodedata import normalize

import pytest
from msgspec.structs import replace
from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase, QImage

from helpers.long_game import png
from helpers.pdf import ODD, SHEETS, extent, lettering, strokes, with_a_vault, words
from helpers.scripted import DATA, battle, man, monster
from helpers.window_user import PARTY_FIRST, seed_rolling
from outflank.core.board.map import Backdrop
from outflank.core.files.opening import FIRST_ENCOUNTER, open_game
from outflank.core.model.battle import Action, Picture
from outflank.core.play.game.game import Game
from outflank.core.play.lab.estimates import chance
from outflank.core.play.lab.ratings import Rating
from outflank.core.report.lab_odds import LabVerdict
from outflank.gui.base import theme
from outflank.gui.paint.pictures import encoded
from outflank.gui.sheets.paper import write_pdf
from outflank.gui.sheets.print_job import PrintJob, laid_out

CRYPT = DATA / "crypt.toml"
PAPERS = {"a4": (595, 842), "letter": (612, 792)}


@pytest.fixture
def printed(tmp_path):
    """The pages of a sheet of a game or a battle."""

    def pages(of, sheet="summary", paper="a4", **more):
        game = of if isinstance(of, Game) else Game.of(of, 1)
        write_pdf(laid_out(game, PrintJob(sheet, paper, **more)), tmp_path / "out.pdf")
        return list(PdfReader(tmp_path / "out.pdf").pages)

    return pages


def drawing(pages):
    return b"".join(page.get_contents().get_data() for page in pages)


@pytest.mark.parametrize(("sheet", "paper"), list(zip(SHEETS, cycle(PAPERS))))
def test_every_sheet_is_text_and_vectors_in_greys_with_names_as_typed(printed, fought, sheet, paper):
    pages = printed(fought, sheet, paper)
    assert {tuple(sorted(round(side) for side in page.mediabox[2:])) for page in pages} == {PAPERS[paper]}
    colours = re.findall(rb"(\S+) (\S+) (\S+) (?:scn|SCN|rg|RG)\b", drawing(pages))
    assert colours and all(len(set(colour)) == 1 for colour in colours)
    assert not any(page.images for page in pages)
    # In the foot, the title and the figure's name. The players' sheets have no title.
    assert words(pages[:1]).count(ODD) >= {"rules": 0, "map": 0, "counters": 1, "party": 1, "key": 2}.get(sheet, 3)


def test_the_dark_theme_does_not_reach_the_paper(printed, fought, qapp):
    light = drawing(printed(fought, "report"))
    theme.switch(True)
    try:
        assert drawing(printed(fought, "report")) == light
    finally:
        theme.switch(False)


@pytest.mark.parametrize("file", [FIRST_ENCOUNTER, DATA / "skirmish.toml", DATA / "mirror.toml"])
@pytest.mark.parametrize("paper", PAPERS)
def test_ten_figures_fit_on_one_page(printed, file, paper):
    encounter = open_game(file).battle
    pages = printed(encounter, paper=paper)
    assert (len(encounter.figures), len(pages)) == (10, 1)
    text = words(pages)
    assert all(figure.name in text for figure in encounter.figures)


def test_the_summary_has_a_key_stat_lines_morale_and_modifiers(printed):
    start = open_game(FIRST_ENCOUNTER).battle
    timid = tuple(replace(each, morale=8) if each.name.startswith("Orc") else each for each in start.figures)
    text = words(printed(replace(start, figures=timid)))
    # Aldric: chain 6, kit and a shield in front; STR 16.
    for part in ("Open door", "AC 4/5/5", "+2, 1d6+2", "D12 W13 P14 B15 S16", "Outnumbered +1 for each"):
        assert part in text
    assert (
        "Morale 8: breaks on 9+ with 2d6 (10+ while Chief leads). Check at first death 3 of 5 lost Chief lost" in text
    )
    assert "The odds" not in text


def test_the_summary_gives_the_state_of_gear_and_the_referees_secrets(printed):
    plan = {
        "doors": [{"wall": [3, 3, 3, 4], "secret": True}],
        "labels": [{"at": [8, 8], "text": "Vault", "secret": True, "note": "Trapped."}]
        + [{"at": [n, 0], "text": str(n), "note": "Bare."} for n in (10, 2)],
    }
    ada = man("Ada", (5, 5), weapon_notches=2, armor="chain", armor_notches=1, hidden=True)
    text = words(printed(battle(ada, rules="ultrablue", map=plan)))
    for part in (
        "Hidden. Sword (2 notches), chain (1 notch).",
        "Secret door",
        "2 (C1). Bare. 10 (K1). Bare. Vault (I9). Trapped.",
        "Glance",
    ):
        assert part in text
    assert "Outnumbered" not in text


def test_the_summary_gives_the_odds_when_the_lab_has_run(printed):
    verdict = LabVerdict("Fairly safe.", "From 500 fights.", 500, "party", {}, 0, 0.25, 0, 3.25, {0: 0.25, 1: 0.9})
    text = words(printed(battle(man("Ada", (5, 5)), monster("Orc", (6, 5))), odds=verdict))
    assert re.search(
        r"The odds Fairly safe. A fight lasts 3.2 rounds on average. Likeliest to die: Ada 25% ?. From", text
    )


def test_there_is_a_box_for_each_hit_point(printed):
    few, more = (len(strokes(printed(battle(monster("Orc", (5, 5), hp=hp)))[0])) for hp in (11, 18))
    assert more - few == 7


def test_a_long_roster_runs_on_with_nothing_cut(printed):
    notes = ["Long story. " * (900 if n == 7 else 20) + f"End{n}." for n in range(40)]
    figures = [man(f"<b>Zoë</b> & {n}", (n % 20, n // 20), notes=notes[n]) for n in range(40)]
    pages = printed(battle(*figures, notes="Preamble. " * 500), paper="letter")
    heights = []
    texts = [
        " ".join(page.extract_text(visitor_text=lambda part, at, *_: part.strip() and heights.append(at[5])).split())
        for page in pages
    ]
    text = " ".join(texts)
    assert all(f"<b>Zoë</b> & {n}" in text and f"End{n}." in text for n in range(40))
    assert (text.count("story."), text.count("Preamble.")) == (39 * 20 + 900, 500)
    assert all("Party" in each for each in texts if "story." in each)
    assert min(heights) > 18 and max(heights) < 792 - 18


@pytest.mark.parametrize("paper", PAPERS)
def test_the_map_is_72_points_a_square_and_its_ruler_four_inches(printed, paper):
    *tiles, guide = printed(battle(map={"width": 19, "height": 14}), "map", paper)
    assert len(tiles) > 1 and "19 by 14 inches" in words([guide])
    for page in tiles:
        lines = [path for path in strokes(page) if len(path) == 2]
        for axis in (0, 1):
            across = [line for line in lines if extent(line)[axis] < 0.01 and extent(line)[1 - axis] > 72]
            places = sorted(
                {round(line[0][axis], 2) for line in across if abs(extent(line)[0] - 288) > 0.01 or axis == 0}
            )
            gaps = Counter(round(b - a, 1) for a, b in pairwise(places))
            assert set(gaps) == {72.0}, gaps
        assert any(extent(line) == pytest.approx((288, 0), abs=0.01) for line in lines)


def test_the_maps_pages_hold_each_square_once_and_name_their_neighbours(printed):
    *tiles, _ = printed(battle(map={"width": 14, "height": 20}), "map")
    spans = [re.search(r"Page (\d) of 4 .* · (\w+ to \w+)", words([page])).groups() for page in tiles]
    assert spans == [("1", "A1 to G10"), ("2", "H1 to N10"), ("3", "A11 to G20"), ("4", "H11 to N20")]
    assert [re.findall(r"under page (\d)", words([page])) for page in tiles] == [["2", "3"], ["4"], ["4"], []]


def test_the_map_turns_the_paper_and_skips_solid_rock_to_save_pages(printed):
    (page,) = printed(battle(map={"width": 10, "height": 6}), "map")
    assert page.mediabox.width > page.mediabox.height
    assert len(printed(battle(map={"width": 14, "height": 20, "rock": [[7, 0, 7, 20]]}), "map")) == 2 + 1


def test_the_map_shows_no_secrets(printed):
    labels = [{"at": [1, 1], "text": "Hall"}, {"at": [3, 3], "text": "Pit", "secret": True}]
    plan = {"width": 6, "height": 6, "labels": labels, "doors": [{"wall": [2, 2, 2, 3], "secret": True}]}
    text = words(printed(battle(monster("Lurker", (4, 4)), map=plan), "map")).split()
    assert "Hall" in text and not {"Pit", "S", "Lu"}.intersection(text)
    locked, plain = (battle(map={"doors": [{"wall": [2, 2, 2, 3], "locked": each}]}) for each in (True, False))
    assert drawing(printed(locked, "map")) == drawing(printed(plain, "map"))


def test_the_map_leaves_out_rooms_behind_secret_doors_unless_they_are_wanted_or_found(printed):
    small, large = (with_a_vault(width, secret=True) for width in (12, 30))
    assert "Vault" not in words(printed(small, "map"))
    assert len(printed(large, "map")) == 1 and "A1 to F6" in words(printed(large, "map"))
    assert "Vault" in words(printed(small, "map", secret_rooms=True))
    for door in ({}, {"locked": True}):
        assert "Vault" in words(printed(with_a_vault(**door), "map"))


def test_a_secret_room_in_the_corner_stays_off_the_map_of_a_lair_with_no_party(printed):
    labels = [{"at": [0, 0], "text": "Vault"}, {"at": [4, 3], "text": "Hall"}]
    walls, doors = [[2, 0, 2, 2], [2, 3, 2, 6]], [{"wall": [2, 2, 2, 3], "secret": True}]
    text = words(
        printed(battle(map={"width": 7, "height": 6, "labels": labels, "walls": walls, "doors": doors}), "map")
    )
    assert "Hall" in text and "Vault" not in text


@pytest.mark.parametrize("sheet", ["report", "map"])
def test_the_image_inside_a_pdf_for_the_players_is_blank_where_they_have_not_been(printed, sheet):
    start, black = with_a_vault(secret=True), QImage(240, 120, QImage.Format.Format_RGB32)
    black.fill(Qt.GlobalColor.black)
    plan = replace(start.map, backdrop=Backdrop("plan", (0, 0, 12, 6)))
    pictured = replace(start, map=plan, pictures=(Picture("plan", encoded(black, "png")),))
    (page,) = printed(pictured, sheet, pictures=True, players=True)
    (held,) = (QImage.fromData(each.get_object().get_data()) for each in page["/Resources"]["/XObject"].values())
    hall, vault = (held.pixelColor(int(held.width() * share), held.height() // 2) for share in (0.25, 0.55))
    assert hall.lightness() < 10 and vault.lightness() > 245


def test_the_reports_key_has_a_fire_that_was_out_by_the_end(printed):
    game = Game.of(battle(man("Ada", (1, 1), oil=1), monster("Orc", (5, 1), hp=60)), seed_rolling(*PARTY_FIRST))
    game.fight()
    game.act(Action("oil", 0, at=(5, 1)))
    while game.battle.round < 6:
        game.end_turn()
    assert not game.battle.fires and "Fire" in words(printed(game, "report")).split()


@pytest.mark.parametrize("sheet", ["summary", "report", "map", "counters"])
def test_pictures_are_printed_only_when_asked_for(printed, sheet):
    picture = Picture("face", png(1))
    start = battle(man("Ada", (1, 1)), rules="classic", map={"width": 5, "height": 5})
    plan, figure = (
        replace(start.map, backdrop=Backdrop("face", (0, 0, 5, 5))),
        replace(start.figures[0], portrait="face"),
    )
    pictured = replace(start, map=plan, figures=(figure,), pictures=(picture,))
    for wanted in (False, True):
        (page,) = printed(pictured, sheet, pictures=wanted)
        assert (b"/Subtype /Image" in page.pdf.stream.getvalue()) == wanted


def test_there_is_a_counter_of_true_size_for_each_figure(printed):
    figures = [monster(f"Rat {n}", (n % 20, n // 20), hp=13) for n in range(70)]
    pages = printed(
        battle(*figures, monster("Giant", (5, 9), size=3), monster("Ogre", (9, 9), size=2)),
        "counters",
        oil=False,
        flaps=False,
    )
    boxes = [(n, path) for n, page in enumerate(pages) for path in strokes(page) if len(path) in (4, 5)]
    sizes = Counter(tuple(round(side / 72, 3) for side in extent(path)) for _, path in boxes)
    assert (sizes[1, 1], sizes[2, 2], sizes[3, 3]) == (70, 1, 1)
    text = words(pages)
    assert all(f"Rat {n}" in text for n in range(70)) and "F10 W" in text


@pytest.mark.parametrize(("rules", "oil"), [("glory", True), ("classic", False)])
def test_the_oil_template_comes_with_the_oil_rules(printed, rules, oil):
    text = words(printed(battle(man("Ada", (5, 5)), rules=rules), "counters"))
    assert [part in text for part in ("1–2 short", "3 left", "4 right", "5–6 long")] == [oil] * 4


def test_the_rules_card_has_only_what_is_in_force_and_credits_it(printed):
    chosen = battle(rules="classic", add=["oil"], settings={"grid.arcs": "3-4-1"})
    text = words(printed(chosen, "rules"))
    for part in ("Throwing oil.", "rear squares 3-4-1", "Our ruling:", "Sham’s Grog ’n Blog, 2008): Flaming oil."):
        assert part in text
    assert not any(part in text for part in ("Feint", "Jovial Priest", "Critical damage"))
    assert "Our ruling:" not in words(printed(chosen, "rules", rulings=False))


@pytest.mark.parametrize(
    ("rules", "paper", "has", "lacks"),
    [
        ("glory", "letter", ("Movement.", "+2 rear", "Second rank:", "5–6 long", "Feint", "Turning undead"), ()),
        ("evade", "a4", ("Surprise.", "d6 + DEX", "Rear: no shield", "Natural 1 in melee"), ("Feint", "+2 rear")),
        ("ultrablue", "letter", ("Glance", "Second rank:", "Bolt"), ("Flaming oil", "Casting")),
        ("classic", "a4", ("Flank: a shield counts", "Running from melee"), ("Second rank", "Options")),
    ],
)
def test_the_rules_card_opens_with_one_page_to_play_from(printed, rules, paper, has, lacks):
    first, second, *_ = printed(battle(rules=rules), "rules", paper)
    text = words([first])
    assert [part for part in (*has, "The round", "Arcs", "Morale") if part not in text] == []
    assert [part for part in (*lacks, "Our ruling") if part in text] == []
    assert "The rules and settings in full" in words([second]) and "Our ruling:" in words([second])


@pytest.mark.parametrize(("group", "paper"), [("1", "a4"), ("3", "letter"), ("4", "letter"), ("5", "a4")])
def test_each_room_of_a_level_is_one_page(printed, group, paper):
    (page,) = printed(open_game(CRYPT), paper=paper, group=group)
    kinds = {"1": "Goblin", "3": "Ghoul", "4": "Wight", "5": "White dragon"}
    assert [number for number, kind in kinds.items() if kind in words([page])] == [group]


def test_a_rooms_page_says_each_thing_once(printed):
    text = words(printed(open_game(CRYPT), group="Room 3"))
    for part in (
        "Six stone biers",
        "garnet ring",
        "wear their picks",
        "saves against paralysis",
        "Att +1, 1d3/1d3/1d3",
    ):
        assert text.count(part) == 1
    assert all(part in text for part in ("Ghoul ×3", "Ghoul 1", "Ghoul 3", "Gh2", "Sleep.", "Turning. Ghoul on 7+"))
    assert "vestry" not in text and "broke the seal" not in text


def test_a_crowded_page_only_names_the_partys_spells(printed):
    spells = ["sleep", "magic missile", "shield", "web", "mirror image", "fire ball", "lightning bolt", "haste"]
    mages = [man(name, (2, y), level=9, memorised=spells, **{"class": "magic-user"}) for y, name in enumerate("ABCDEF")]
    orc = monster("Orc", (9, 3))
    few, many = (printed(battle(*party, orc, notes="Words. " * 300)) for party in (mages[:1], mages))
    assert (len(few), len(many)) == (1, 1)
    assert "240 ft" in words(few) and "240 ft" not in words(many) and words(many).count("fire ball") == 6


def test_the_key_has_every_room_and_a_bookmark_to_each(printed):
    rating = Rating("Room 4", (0, 0), 200, chance(40, 200), chance(180, 200), chance(100, 200))
    pages = printed(open_game(CRYPT), "key", ratings={"Room 4": rating})
    text, reader = words(pages), pages[0].pdf
    for part in ("The ossuary", "Goblin ×4", "Breath.", "crozier of black oak (600 gp in all)", "Zombie 1d4"):
        assert part in text
    assert text.count("Danger: deadly") == text.count("wear their picks") == 1 and "Aldric" not in text
    marks = {each.title: each for each in reader.outline}
    assert list(marks) == ["The map", "Wandering monsters", *(f"Room {n}" for n in range(1, 6))]
    for title, part in (("Room 1", "The vestry"), ("Room 5", "The ice cave")):
        page = pages[reader.get_destination_page_number(marks[title])]
        assert part in words([page]) and any(0 < marks[title].top - y < 13 for _, _, y in lettering(page))


def test_the_party_sheet_has_the_players_numbers_and_none_of_the_referees_words(printed):
    pages = printed(open_game(CRYPT), "party")
    text = words(pages)
    # Aldric has STR 16 and is of the third level, so he needs 10 − 2 against AC 9.
    for part in ("STR 16 (+2)", "Sword 1d6+2 8 9 10 11", "To turn T T 7 9 11", "Sleep.", "Rank 2 Ilyrian, Pick"):
        assert part in text
    assert not any(part in text + str(pages[0].pdf.metadata) for part in ("sold the map", "Ghoul", "Orrin"))


def test_a_counters_flap_has_its_numbers_and_the_waiting_are_kept_back(printed):
    shown, *_, kept_back = (words([page]) for page in printed(open_game(CRYPT), "counters"))
    assert "HP 18 AC 3/4/4" in shown and "Ghoul" not in shown
    assert (
        "Ghoul 1 HP 9 AC 6 Att +1, 1d3/1d3/1d3" in kept_back and "Paralysis" in kept_back and "picks" not in kept_back
    )
    assert "HP" not in words(printed(open_game(CRYPT), "counters", flaps=False))


def awkward():
    names = ("Bartholomew Fitzwilliam of the Westmarch, the Younger", "Wm", "WWW 123")
    labels = [
        {"at": [0, 0], "text": "The long gallery of the drowned kings of the west"},
        {"at": [60, 1], "text": "12"},
    ]
    plan = {"width": 70, "height": 50, "labels": labels, "doors": [{"wall": [2, 2, 2, 3], "secret": True}]}
    plan |= {"heights": [{"area": [4, 4, 2, 2], "level": 1}], "cover": [{"area": [7, 7, 1, 1], "penalty": 2}]}
    hydra = monster("Hydra", (66, 46), size=3, hp=400, attacks=[f"{n}d10" for n in range(1, 13)])
    return battle(*(man(name, (x, 1)) for x, name in enumerate(names)), hydra, map=plan)


@pytest.mark.parametrize(("sheet", "paper"), list(zip(SHEETS, cycle(PAPERS))))
def test_no_type_is_under_seven_points_or_off_the_page(printed, fought, sheet, paper):
    hard = battle(map={"width": 90, "height": 4}) if sheet == "map" else awkward()
    for page in (page for of in (fought, hard)[sheet == "rules" :] for page in printed(of, sheet, paper)):
        sizes, across, down = zip(*lettering(page), strict=True)
        assert min(sizes) >= 7
        assert min(across + down) > 10 and max(across) < page.mediabox.width - 18 and max(down) < page.mediabox.height


@pytest.mark.parametrize(
    ("name", "system"), [("李小龍", "SimplifiedChinese"), ("שמשון", "Hebrew"), ("Добрыня", "Cyrillic")]
)
def test_a_name_in_another_script_is_printed(printed, name, system):
    if not QFontDatabase.families(getattr(QFontDatabase.WritingSystem, system)):
        pytest.skip("this system has no font for it")
    for sheet in ("summary", "party", "counters"):
        assert set(name) <= set(normalize("NFKC", words(printed(battle(man(name, (1, 1)), rules="classic"), sheet))))


def test_the_report_has_all_its_parts_and_the_players_version_fewer(printed, fought):
    referees, players = (words(printed(fought, "report", players=each)) for each in (False, True))
    parts = ["Turning points", "Hit points still in the fight", "Round by round", "Losses"]
    for part in (*parts, "Used up or broken", "The repair bill", "Experience"):
        assert part in referees and part in players
    assert "dice game" in referees and "dice game" not in players


def test_hatching_is_written_as_plain_lines(printed):
    """As outlines, which is how Qt writes a line that is not opaque, it makes a level's PDF six times as large."""
    page = printed(battle(map={"width": 12, "height": 12, "rock": [[2, 2, 8, 8]]}), "key")[0]
    slanting = [path for path in strokes(page) if len(path) == 2 and min(extent(path)) > 0.5]
    assert len(slanting) > 28 * 10  # for each square at the rock's edge

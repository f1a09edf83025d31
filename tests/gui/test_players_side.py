"""Whose eyes the players have, and what stays off their pages."""

import pytest
from msgspec.structs import replace
from pypdf import PdfReader
from PySide6.QtWidgets import QApplication, QPushButton
from typer.testing import CliRunner

from helpers.look_alike_battles import TWO_ROOMS, show, words_in
from helpers.pdf import settle, words
from helpers.scripted import DATA, battle, man, monster
from helpers.window_user import CTRL, PARTY_FIRST, click, seed_rolling
from outflank.core.files.opening import open_game
from outflank.core.files.storage.journal import read_journal
from outflank.core.model.battle import Goal
from outflank.core.play.game.game import Game
from outflank.core.report.fight_report import report
from outflank.gui.cli import app
from outflank.gui.features.lab.feature import LabFeature
from outflank.gui.features.players.feature import PlayersFeature
from outflank.gui.features.printing import dialog as dialog_module
from outflank.gui.features.recovery.autosave import Autosave

HEROES, SECRETS = DATA / "heroes.toml", DATA / "secrets.toml"
CHAPEL = {(x, y) for x in range(10) for y in range(10)}  # the room before the secret door


def buttons(at):
    QApplication.processEvents()
    return {
        each.text(): each
        for each in at.window.feature(PlayersFeature).question.findChildren(QPushButton)
        if each.isVisible()
    }


def pick(box, text):
    box.setCurrentText(text)
    box.activated.emit(box.currentIndex())


def test_the_screen_is_fog_until_the_referee_names_the_side_which_then_holds(sit):
    at = sit(open_game(HEROES).battle)
    assert not buttons(at)
    at.drag("Hild", (3, 4))
    screen = show(at)
    assert not screen.board.view.explored and "Ulm" not in words_in(screen)
    assert list(buttons(at)) == ["Not here yet", "Cultists", "Heroes"]
    click(buttons(at)["Heroes"])
    assert screen.board.view.explored == CHAPEL and "Hild 8/8" in words_in(screen)
    at.key("Z", CTRL)
    at.key("F9")
    screen = show(at)
    assert at["Hild"].at == (2, 4) and screen.board.view.explored == CHAPEL and not buttons(at)


def test_a_wrong_side_is_put_right_and_leaves_nothing_behind(sit):
    at = sit(open_game(HEROES).battle)
    screen = show(at)
    click(buttons(at)["Cultists"])
    at.drag("Ulm the Traitor", (14, 4))
    pick(at.window.feature(PlayersFeature).controls.side, "Heroes")
    for moment in (1, 0):
        at.window.replay.go_to(moment)
        assert screen.board.view.explored == CHAPEL and "Ulm" not in words_in(screen)


def test_a_lair_waits_for_its_party_and_asks_again_only_about_a_new_side(sit):
    lair = battle(man("Ulm", (8, 2), side="cultists"), map=TWO_ROOMS)
    at = sit(lair)
    screen = show(at)
    click(buttons(at)["Not here yet"])
    at.drag("Ulm", (7, 2))
    assert not buttons(at) and not screen.board.view.explored
    newcomer = replace(lair.figures[0], id=1, name="Ann", at=(1, 2))
    at.controller.put("Guards come", replace(newcomer, side="guards"))
    assert "Guards" in buttons(at) and not screen.board.view.explored
    at.controller.put("The party comes", replace(newcomer, side="party"))
    assert not buttons(at) and screen.board.view.explored == {(x, y) for x in range(5) for y in range(5)}


def test_many_sides_are_listed_in_a_menu(sit):
    at = sit(battle(*(man(side, (x, 0), side=side) for x, side in enumerate(["a", "b", "c", "d & e"]))))
    show(at)
    click(buttons(at)["Choose…"])
    menu = QApplication.activePopupWidget()
    menu.actions()[3].trigger()
    menu.close()
    assert at.battle.players == "d & e"


def test_ground_that_the_party_was_dragged_over_before_the_screen_opened_stays_unseen(sit):
    at = sit(battle(man("A", (8, 2)), map=TWO_ROOMS))
    at.drag("A", (1, 2))
    screen = show(at)
    assert len(screen.board.view.explored) == 25
    at.drag("A", (8, 2))
    assert len(screen.board.view.explored) == 50


def test_the_choice_is_autosaved(sit):
    at = sit(open_game(HEROES).battle)
    autosave = Autosave(at.window.shell)
    at.drag("Hild", (3, 4))
    show(at)
    click(buttons(at)["Heroes"])
    autosave.saver.wait()
    found = read_journal(autosave.saver.path.read_bytes())
    assert (found.damage, found.game.battle.players, found.game.moments) == ("", "heroes", at.controller.game.moments)


def test_solo_fog_asks_for_the_side_before_it_hands_anyone_to_a_bot(sit):
    at = sit(open_game(HEROES).battle)
    at.key("F10")
    assert at.controller.fog is None and not any(each.bot for each in at.battle.figures)
    assert not at.window.commands["fog"].isChecked()
    click(buttons(at)["Heroes"])
    assert at.controller.fog.side == "heroes" and [each.bot for each in at.battle.figures] == [True, True, False, False]
    assert "chapel" not in words_in(at.window) + at.window.windowTitle()


def test_a_fight_of_the_labs_is_not_animated_on_the_players_screen(sit, qtbot):
    at = sit(battle(man("A", (1, 1)), monster("Orc", (2, 1), hp=30)))
    screen, scripts = show(at), []
    at.board.animation.set_speed("Fast")
    at.controller.refresh()
    at.window.commands["lab"].trigger()
    sample_bar = at.window.feature(LabFeature).panel.sample_bar
    at.controller.changed.connect(lambda: scripts.append((at.board.animation.script, screen.board.animation.script)))
    sample_bar.open("A fight", at.controller.game.moments, 1)
    qtbot.waitUntil(lambda: any(referees for referees, _ in scripts), timeout=30_000)
    assert at.window.controller.sample_fight and not any(players for _, players in scripts)
    sample_bar.leave()


# On paper


def run(file, out, *more):
    return CliRunner().invoke(app, ["print", str(file), "-o", str(out), *more])


def printed(file, out, *more):
    result = run(file, out, *more)
    assert result.exit_code == 0, result.stderr
    return list(PdfReader(out).pages)


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        (["--sheet", "report", "--players"], "name it with --side"),
        (["--sheet", "map", "--side", "heros"], '"heroes"'),
        (["--sheet", "party"], "name it with --side"),
        (["--side", "heroes"], "the summary is the referee's"),
    ],
)
def test_the_command_does_not_guess_the_side(tmp_path, more, cause):
    result = run(HEROES, tmp_path / "out.pdf", *more)
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, []) and cause in result.stderr


@pytest.mark.parametrize("more", [["--side", "Heroes"], ["--players", "--side", "heroes"]])
def test_the_report_has_the_eyes_of_the_side_that_is_named(tmp_path, more):
    text = words(printed(HEROES, tmp_path / "out.pdf", "--sheet", "report", *more))
    assert "Hild" in text and "Ulm" not in text and "chapel" not in text


def test_the_map_with_no_side_known_is_that_of_an_empty_lair(tmp_path):
    (empty := tmp_path / "empty.toml").write_text(HEROES.read_text().partition("[[figure]]")[0])

    def drawing(file, *more):
        pages = printed(file, tmp_path / "out.pdf", "--sheet", "map", *more)
        return [page.get_contents().get_data() for page in pages]

    assert drawing(HEROES) == drawing(empty) == drawing(HEROES, "--side", "heroes")
    assert "K1 to" in words(printed(HEROES, tmp_path / "out.pdf", "--sheet", "map", "--side", "cultists"))


@pytest.mark.parametrize("more", [["report", "--players"], ["map"], ["rules"], ["counters"], ["party"]])
def test_no_secret_is_on_a_players_page_or_in_the_pdfs_properties(tmp_path, more):
    pages = printed(SECRETS, tmp_path / "out.pdf", "--sheet", *more)
    if more == ["counters"]:
        kept_back = words([pages.pop()])
        assert "for the referee" in kept_back and "SECRETundead" in kept_back and "SECRETTITLE" not in kept_back
    assert pages and "SECRET" not in words(pages) + str(PdfReader(tmp_path / "out.pdf").metadata)


def test_the_title_is_in_the_referees_markdown_alone(tmp_path):
    for name, more in (("referee.md", []), ("players.md", ["--players"])):
        assert run(SECRETS, tmp_path / name, "--sheet", "report", *more).exit_code == 0
    assert "SECRETTITLE" in (tmp_path / "referee.md").read_text(encoding="utf-8")
    assert "SECRET" not in (tmp_path / "players.md").read_text(encoding="utf-8")


def test_the_players_report_does_not_tell_the_goal_that_their_foes_failed():
    made = battle(man("A", (1, 2)), monster("Orc", (2, 2)), monster("Heir", (8, 2)), map=TWO_ROOMS)
    game = Game.of(replace(made, goals=(Goal("foes", "protect", figure="Heir"),)), seed_rolling(*PARTY_FIRST))
    game.fight()
    game.edit("He dies", game.scene.with_figure(replace(game.battle.figures[2], hp=0)).battle)
    assert game.battle.winner == "party" and "Heir" in str(report(game).result)
    assert "Heir" not in str(report(game, True).result)


def test_the_dialog_asks_for_the_side_and_names_no_players_file_after_the_encounter(sit, monkeypatch):
    at, offered = sit(open_game(HEROES).battle), []
    monkeypatch.setattr(dialog_module, "ask_to_save", lambda *given: offered.append(given[3]))
    at.press("Print")
    dialog = at.dialog
    dialog.choices.sheets["report"].click()
    click(dialog.to_pdf)
    dialog.choices.switches["players"].click()
    click(dialog.to_pdf)
    click(dialog.to_markdown)
    assert settle(dialog).preview.printout is None and "which side" in dialog.problem.text() and dialog.side.isVisible()
    pick(dialog.side, "Heroes")
    click(dialog.to_markdown)
    for sheet in ("map", "counters"):
        dialog.choices.sheets[sheet].click()
        click(dialog.to_pdf)
    assert offered == ["The chapel (report)", "Players’ report", "Map", "Counters"]

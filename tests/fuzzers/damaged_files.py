"""Spoils sound files at random. Each must be refused with our own error, or give a game that can be played and saved.

To go on for longer than the tests do: PYTHONPATH=tests python -m fuzzers.damaged_files SECONDS [READER...]
"""

import io
import json
import sys
import tempfile
import time
import tomllib
import traceback
import zipfile
from contextlib import suppress
from functools import cache
from itertools import count, product
from pathlib import Path
from random import Random

from helpers import long_game, steward
from helpers.scripted import DATA
from outflank.core.campaign import homecoming, offers
from outflank.core.campaign.chronicle import chronicle_of
from outflank.core.campaign.storage import campaign_bytes, read_campaign
from outflank.core.errors import BadInput, Illegal
from outflank.core.files.bestiary import bestiary_bytes, read_bestiary
from outflank.core.files.encounter import encounter_text
from outflank.core.files.house_rules import rules_file
from outflank.core.files.images import checked_picture
from outflank.core.files.importing import encounter_of, imported_from
from outflank.core.files.jobs import make_job, order_of
from outflank.core.files.opening import open_game
from outflank.core.files.party import party_bytes, read_party
from outflank.core.files.saved import read_saved, saved_bytes
from outflank.core.files.storage import journal
from outflank.core.files.storage.autosaver import Autosaver
from outflank.core.files.toml_text import toml_text
from outflank.core.play.game.bot_player import BotPlayer
from outflank.core.play.game.game import Game
from outflank.core.play.jobs.job import KINDS
from outflank.core.play.party import upkeep
from outflank.core.play.party.belongings import with_belongings
from outflank.core.play.setup.edits import with_rules
from outflank.core.play.setup.formation import Band, with_copies
from outflank.core.rules.rulesets import preset
from outflank.resources import FOLDER

NUMBERS = (-(2**63), -1000, -2, -1, 0, 1, 2, 3, 7, 20, 99, 100, 299, 300, 301, 9999, 10**7, 2**62, 0.5, -0.5, 1e300)
WORDS = ("", " ", "x", "none", "N", "sword", "1d6", "41d6", "<b>&", "\x00", "\u202e", "é" * 81, "../a", "prone")
OTHERS = (None, True, False, [], [1], [[]], [0, 0], [0, 0, 0, 0], {}, {"x": 1})
SCRAPS = (*"\"'[]{}=,.#\n\r\t\\-+_ \xa0\0\ufeff", "'" * 3, '"' * 3, "nan", "1979-05-27", "0x", "9" * 30, "[[figure]]")
NAMES = ("the-toll-bridge", "oil-in-the-crypt", "the-kings-letter", "pull-him-down", "eyes-in-the-dark")
KEPT = DATA / "format-2"
SCENARIOS = [FOLDER / "scenarios" / f"{name}.toml" for name in NAMES]


@cache
def games():
    """With prompts, lines, pictures, edits of the map, goals, fires, spells, powers and rooms among them."""
    found = [long_game.opening(3), open_game(DATA / "menagerie.toml"), open_game(DATA / "format-1" / "encounter.toml")]
    found += map(open_game, SCENARIOS)
    for game in found:
        for step in range(14):
            long_game.play(game, step)
    levels = [long_game.level(seed) for seed in (2, 3)]
    for game, step in product(levels, range(40)):
        long_game.play(game, step)
    kept = (DATA / "format-1" / "paused.outflank", KEPT / "paused.outflank", KEPT / "level.outflank")
    return [*found, *levels, *map(open_game, kept)]


@cache
def texts():
    pictured = long_game.with_portrait(long_game.opening(1).battle, checked_picture(long_game.png(1)))
    paths = (DATA / "format-1" / "encounter.toml", DATA / "menagerie.toml", SCENARIOS[2], KEPT / "level.toml")
    level = encounter_text(long_game.level(1).battle)
    return [encounter_text(pictured), level, *(path.read_text(encoding="utf-8") for path in paths)]


@cache
def others_files():
    """What the importers read: tables, workbooks, stat blocks, a keyed page, actors and maps."""
    lines = (DATA / "importing" / "stat-forms.jsonl").read_text(encoding="utf-8").splitlines()
    blocks = [json.loads(line)["text"] for line in lines]
    keyed = "\n\n".join(f"Room {n}. Dust, and 2d6 gp.\n{block}" for n, block in enumerate(blocks[:6], 3))
    paths = [*(DATA / "importing").iterdir(), *(DATA / "maps").iterdir(), KEPT / "roster.csv"]
    files = [path.read_bytes() for path in sorted(paths) if path.suffix != ".jsonl"]
    return [*files, keyed.encode(), *("\n\n".join(blocks[first::8]).encode() for first in range(8))]


def places(value, random):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        # The stock tables would otherwise take most of the blows.
        if key not in ("weapons", "spells", "mishaps", "armors", "parts") or random.random() < 0.1:
            yield from places(value[key], random)


def spoilt_document(document, random):
    found = list(places(document, random))
    # A half-done step is the part that the rules trust most.
    asked = [holder[key] for holder, key in found if key in ("pause", "pending") and holder[key]]
    if asked and random.random() < 0.4:
        found = list(places(random.choice(asked), random))
    for _ in range(random.randint(1, 2)):
        (holder, key), (other, other_key), luck = random.choice(found), random.choice(found), random.random()
        with suppress(LookupError):
            old, like = holder[key], other[other_key]
            if luck < 0.1:
                del holder[key]
            elif luck < 0.15 and isinstance(holder, list):
                holder.append(old)
            elif luck < 0.25 and isinstance(holder, dict) and isinstance(other_key, str):
                holder[other_key] = json.loads(json.dumps(like))
            elif luck < 0.35:
                holder[key] = json.loads(json.dumps(random.choice((like, *OTHERS))))
            elif luck < 0.55:  # what is sound under the same key elsewhere gets past the first checks
                alike = [each[name] for each, name in found if name == key]
                holder[key] = json.loads(json.dumps(random.choice(alike)))
            elif isinstance(old, str):
                holder[key] = random.choice((*WORDS, old.upper(), old * 2, str(like)[:20]))
            else:
                holder[key] = not old if isinstance(old, bool) else random.choice(NUMBERS)
    return document


def spoilt_bytes(data, random):
    at = random.randrange(len(data))
    return (
        data[:at] + random.choice(SCRAPS).encode() * random.randint(0, 2) + data[at + random.choice((0, 1, 9, 10**6)) :]
    )


def spoilt_toml(text, random):
    if random.random() < 0.7:
        with suppress(Exception):  # TOML cannot say all that JSON can
            return toml_text(spoilt_document(tomllib.loads(text), random)).encode()
    return spoilt_bytes(text.encode(random.choice(("utf-8", "utf-8", "utf-16"))), random)


def encounter(random, path):
    path.write_bytes(spoilt_toml(random.choice(texts()), random))
    return open_game(path)


def rules(random, path):
    path.write_bytes(spoilt_toml((DATA / "format-1" / "house-rules.toml").read_text(encoding="utf-8"), random))
    return Game.of(with_rules(long_game.opening(1).battle, rules_file(path).open()), 1)


def spoilt_json(data, random):
    return json.dumps(spoilt_document(json.loads(data), random)).encode()


def spoilt_zip(data, random):
    """A saved battle or a campaign with one member spoilt, most often its first."""
    if random.random() < 0.1:
        return spoilt_bytes(data, random)
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as sound, zipfile.ZipFile(packed, "w") as spoilt:
        names = sound.namelist()
        chosen = names[0] if random.random() < 0.6 else random.choice(names)
        spoil = SPOILERS.get(Path(chosen).suffix, spoilt_bytes)
        for name in names:
            spoilt.writestr(name, spoil(sound.read(name), random) if name == chosen else sound.read(name))
    return packed.getvalue()


SPOILERS = {
    ".json": spoilt_json,
    ".outflank": spoilt_zip,
    ".toml": lambda data, random: spoilt_toml(data.decode(), random),
}


def spoilt_stored(name, random):
    return spoilt_toml((random.choice((DATA / "format-1", KEPT)) / name).read_text(encoding="utf-8"), random)


def save(random, path):
    path.write_bytes(spoilt_zip(saved_bytes(random.choice(games())), random))
    return open_game(path)


def autosave(random, path):
    game, saver = random.choice(games()), Autosaver(path, print)
    for each in (Game(game.moments[:2], game.seed), game):
        saver.note(each, journal.Origin())
        saver.wait()
    records = list(journal._records(path.read_bytes()))
    number = random.randrange(len(records))
    kind, data = records[number]
    if kind == b"P" or random.random() < 0.1:
        records[number] = kind, spoilt_bytes(data, random)
    else:
        records[number] = kind, spoilt_json(data, random)
    path.write_bytes(journal.MAGIC + b"".join(journal._record(*each) for each in records))
    return open_game(path)


def party(random, path):
    """It is saved again, billed, and sent on a job."""
    found = read_party(spoilt_stored("party.toml", random))
    assert read_party(party_bytes(found)) == found
    for member in found.members:
        upkeep.jobs(member)
    order = order_of(random.choice(KINDS), "even", random.randrange(1000))
    return Game.of(next(make_job(found, preset("glory"), order, 0)).battle, 1)


def bestiary(random, path):
    found = read_bestiary(spoilt_stored("bestiary.toml", random))
    assert read_bestiary(bestiary_bytes(found)) == found
    battle, figures = with_belongings(
        long_game.opening(1).battle, [each.figure for each in found.creatures], found.belongings
    )
    for figure in figures:
        battle = with_copies(battle, Band(figure, 1, ()), (9, 9), 1)
    return Game.of(battle, 1)


def campaign(random, path):
    """It is saved again, its chronicle is told, and it goes on to its next job."""
    data = random.choice(sorted((DATA / "campaign-1").iterdir())).read_bytes()
    found = read_campaign(spoilt_zip(data, random))
    assert read_campaign(campaign_bytes(found)) == found
    chronicle_of(found)
    try:
        found = homecoming.come_home(found) if found.haul else found
        if found.stage == "town":
            *_, found = steward.in_town(found)
            found = offers.take(found, steward.on_offer(found, offers.orders(found)[0]))
        return offers.opening(found)
    except Illegal as refusal:
        raise BadInput(str(refusal)) from refusal


def imports(random, path):
    data = random.choice(others_files())
    if data.lstrip().startswith(b"{") and random.random() < 0.8:
        data = spoilt_json(data, random)
    else:
        for _ in range(random.randint(1, 8)):  # a piece of itself, put in another place
            at, start = random.randrange(len(data)), random.randrange(len(data))
            data = data[:at] + data[start : start + random.randint(0, 12)] + data[at + random.randint(0, 4) :]
        data = spoilt_bytes(data, random) if random.random() < 0.5 else data
    path.write_bytes(data)
    found = imported_from(path)
    json.dumps(found.answer())
    return Game.of(encounter_of([found], "Imported", 1), 1)


READERS = {each.__name__: each for each in (encounter, rules, save, autosave, party, bestiary, campaign, imports)}


def trial(reader, random, path, show=lambda _: None):
    """Whether the file was accepted."""
    try:
        game = READERS[reader](random, path)
    except BadInput as error:
        assert "\n" not in str(error) and len(str(error)) < 1000
        return False
    assert read_saved(saved_bytes(game)).moment == game.moment
    prompts = [number for number, moment in enumerate(game.moments) if moment.pause]
    game.go_to(random.choice((game.cursor, random.randrange(len(game.moments)), *prompts)))
    show(game)
    encounter_text(game.battle)
    # Only the rules could tell that a half-done step is forged, and opening runs none. The window catches that.
    sound = {(each.pause, each.battle.pending) for one in games() for line in one.lines for each in line.moments}
    with suppress(Illegal if (game.moment.pause, game.battle.pending) in sound else Exception):
        if not (game.battle.fighting or game.request):
            waiting = [each.group_name for each in game.battle.figures if each.waiting and each.fit]
            game.fight(waiting[:1])
        for _ in range(3):
            BotPlayer(game).step(lambda _: True)
    show(game)
    return True


def main(seconds, readers):
    from PySide6.QtWidgets import QApplication

    from outflank.gui.base import user_data
    from outflank.gui.features.bots.feature import BotsFeature
    from outflank.gui.window.window import Window

    def show(game):
        window.controller.load(game)
        window.grab()
        app.processEvents()
        if errors:
            raise errors.pop()

    with tempfile.TemporaryDirectory() as folder:
        app, errors, seen = QApplication(["fuzz", "-platform", "offscreen"]), [], set()
        user_data.folder, sys.excepthook = lambda: Path(folder), lambda _, error, __: errors.append(error)
        window = Window(long_game.opening(1))
        window.feature(BotsFeature).runner.idle.start = lambda _: None
        for reader in readers:
            until, accepted, first = time.process_time() + seconds, 0, Random().randrange(10**9)
            for seed in count(first):
                errors.clear()
                if (began := time.process_time()) > until:
                    break
                try:
                    accepted += trial(reader, Random(seed), Path(folder) / "spoilt", show if seed % 3 == 0 else id)
                except Exception as error:
                    if (place := traceback.extract_tb(error.__traceback__)[-1][:2]) not in seen:
                        seen.add(place)
                        print(f"{reader} {seed}:", *traceback.format_exception(error, limit=-3), flush=True)
                if time.process_time() - began > 5:
                    print(f"{reader} {seed}: slow", flush=True)
            print(f"{reader}: {seed - first} files, {accepted} accepted", flush=True)
        print(f"{len(seen)} kinds of failure")


if __name__ == "__main__":
    main(float(sys.argv[1]), sys.argv[2:] or READERS)

"""What must hold under every rule set, checked by playing at random. OUTFLANK_FIGHTS=20 plays that many of each."""

import os
import subprocess
import sys
from hashlib import sha256
from random import Random
from typing import get_args

import pytest
from msgspec.structs import replace

from helpers.sample_battles import CORES, EXTRAS, ORDERS, TROUPES, menagerie, party_against, rule_set, sampled_mix
from helpers.scripted import DATA, battle, man, monster
from outflank.core.engine.packet import Reason
from outflank.core.engine.rounds import ready
from outflank.core.engine.verbs import legal_uses, offers
from outflank.core.files.classic_tables import classic_tables
from outflank.core.files.encounter import encounter_text, read_encounter
from outflank.core.files.saved import read_saved, saved_bytes
from outflank.core.model.battle import Action
from outflank.core.model.power import Does, When
from outflank.core.model.requests import Roll
from outflank.core.play.game.game import Game
from outflank.core.play.odds.actions import block_odds, odds
from outflank.core.rules import rulesets
from outflank.core.work import finish

FIGHTS = int(os.environ.get("OUTFLANK_FIGHTS", "1"))
KNOWN_RULES = {*rulesets.all_rules(), "house.1"}


class Player:
    """Plays one game at random, and a twin that is saved and loaded at every prompt."""

    def __init__(self, rules, seed, start=None):
        self.random = random = Random(seed)
        start = start or menagerie()
        plan = replace(start.map, dark=random.random() < 0.4, outdoors=random.random() < 0.5)
        start = replace(start, map=plan, rules=replace(rules, modifiers=start.rules.modifiers))
        self.game = Game.of(start, random.getrandbits(48))
        self.twin = Game.of(start, self.game.seed)

    def play(self, deeds):
        game = self.game
        self.do(Game.fight)
        for _ in range(deeds):
            if game.battle.over:
                break
            figures = ready(game.scene)
            assert figures, "the turn is waiting for nobody"
            if self.random.random() < 0.08:
                self.do(Game.end_turn)
                continue
            action = self.pick(self.random.choice(figures))
            self.check_chances(action)
            typed = self.random.choice([None, None, None, 1, 20, self.random.randint(2, 19)])
            self.do(Game.act, action, typed)
        assert self.twin.moments == game.moments
        exported = read_encounter(encounter_text(game.battle))
        assert [(each.at, each.hp) for each in exported.figures] == [(each.at, each.hp) for each in game.battle.figures]
        return game

    def pick(self, figure):
        """A verb first and then a use of it, or moves would crowd out the rest."""
        scene, random = self.game.scene, self.random
        target = random.choice([None, *scene.near(figure, 2)])
        offered = [offer for offer in offers(scene, figure, target) if offer.verb.aim in ("nothing", "figure")]
        assert all(offer.label and (not offer.refusal or offer.refusal.rule in KNOWN_RULES) for offer in offered)
        usable = [offer.action for offer in offered if not offer.refusal]
        if usable and random.random() < 0.3:
            return random.choice(usable)
        verbs = [verb for verb in scene.rules.verbs.values() if next(legal_uses(scene, figure, verb), None)]
        verb = random.choices(verbs, [3 if verb.hostile or verb.name == "cast" else 1 for verb in verbs])[0]
        action = random.choice(list(legal_uses(scene, figure, verb)))
        return replace(action, facing=random.choice([None, random.randrange(8)])) if verb.name == "move" else action

    def check_chances(self, action):
        scene = self.game.scene
        if action.name == "oil":
            found = block_odds(scene, action)
            assert sum(landing.chance for landing in found.landings) == 1
            assert all(0 < chance <= 1 for chance in found.splashed.values())
        elif scene.rules.verbs[action.name].aim == "figure" and action.name != "sweep" and self.random.random() < 0.3:
            found = finish(odds(scene, action))
            assert not isinstance(found, Reason), (action, found)
            assert sum(found.damage.values()) == 1
            assert all(0 <= loss <= scene[action.target].hp for loss in found.damage)
            assert 0 <= found.hit <= 1

    def do(self, deed, *arguments):
        """The deed, and an answer to each prompt that it brings."""
        game, random = self.game, self.random
        before, told = game.battle, len(game.log)
        self.both(deed, *arguments)
        while request := game.request:
            assert request.rule in KNOWN_RULES
            self.twin = read_saved(saved_bytes(self.twin))
            assert self.twin.moment == game.moment
            if isinstance(request, Roll):
                self.both(Game.answer, random.choice([None, random.randint(*request.span)]))
            else:
                self.both(Game.answer, random.randrange(len(request.options)))
        check_aftermath(before, game.scene, game.log[told:])

    def both(self, deed, *arguments):
        game, before = self.game, self.game.moment
        deed(game, *arguments)
        after = game.moment
        game.undo()
        assert game.moment == before
        game.redo()
        deed(self.twin, *arguments)
        assert self.twin.moment == game.moment == after


def check_aftermath(before, scene, events):
    story = "\n".join(event.text for event in events)
    assert not scene.battle.pending
    for event in events:
        assert event.rules and KNOWN_RULES.issuperset(event.rules), event
    taken = [square for figure in scene.battle.figures if figure.standing for square in figure.squares]
    assert len(taken) == len(set(taken)), story
    now = {figure.id: figure for figure in scene.battle.figures}
    assert len(now) == len({figure.name for figure in now.values()}) == len(scene.battle.figures), story
    for was, figure in ((each, now[each.id]) for each in before.figures):
        own = [event for event in events if event.target == figure.id]
        wounds = [event.amount for event in own if event.kind in ("damage", "down")]
        assert all(wound >= 0 for wound in wounds), story
        drained, risen = figure.max_hp < was.max_hp, f"{figure.name} rises" in story
        if all(event.kind != "heal" for event in own) and not (drained or risen):
            assert figure.hp == was.hp - sum(wounds), story
        assert 0 <= figure.hp <= figure.max_hp, story
        assert all(row.uses is None or row.used <= row.uses for row in figure.powers), story
        assert all(row.during in figure.conditions for row in figure.powers if row.during), story
        assert figure.oil >= 0 and figure.ammo >= 0, story
        assert not figure.standing or scene.floor.fits(figure.at, figure.size), story


@pytest.mark.parametrize("fight", range(FIGHTS))
@pytest.mark.parametrize("name", rulesets.presets())
def test_random_play_keeps_the_invariants_under_a_preset(name, fight):
    assert Player(rulesets.preset(name), f"{name} {fight}").play(100).battle.round > 1


@pytest.mark.parametrize("fight", range(FIGHTS))
@pytest.mark.parametrize("packet", EXTRAS, ids=lambda packet: packet.id)
def test_random_play_keeps_the_invariants_under_one_packet_alone(packet, fight):
    seed = f"{packet.id} {fight}"
    random = Random(seed)
    rules = rule_set(packet.needs or random.choice(CORES), random.choice(ORDERS), packet.id)
    assert Player(rules, seed).play(30).log


@pytest.mark.parametrize("fight", range(8 * FIGHTS))
def test_random_play_keeps_the_invariants_under_a_mix(fight):
    assert Player(sampled_mix(Random(fight)), fight).play(60).log


@pytest.mark.parametrize("fight", range(2 * FIGHTS))
def test_random_play_keeps_the_invariants_when_a_mob_piles_on(fight):
    ring = {"SE": (4, 4), "S": (5, 4), "SW": (6, 4), "E": (4, 5), "W": (6, 5), "NE": (4, 6), "N": (5, 6)}
    mob = [monster(f"Kobold {way}", at, way, hp=4, move=0, humanoid=True) for way, at in ring.items()]
    start = battle(man("Ann", (5, 5), level=6, hp=90, shield="large", spare=["dagger"]), *mob)
    assert Player(start.rules, fight, start).play(50).log


@pytest.mark.parametrize("fight", range(len(TROUPES) * FIGHTS))
def test_random_play_keeps_the_invariants_among_powers_and_spells(fight):
    """The first time round the troupes is under the presets, and any later time under mixes with any classics."""
    random, presets = Random(fight), list(rulesets.presets().values())
    creatures, rules = TROUPES[fight % len(TROUPES)], presets[fight % len(presets)]
    if fight >= len(TROUPES):
        creatures = random.sample([name for name, keys in classic_tables().items() if "powers" in keys], 5)
        rules = rulesets.mixed(sampled_mix(random), add=["powers"])
    log = Player(rules, fight, party_against(*creatures, random=random)).play(50).log
    assert fight >= len(TROUPES) or any(rule.startswith("powers.") for event in log for rule in event.rules)


def test_the_troupes_have_every_trigger_and_effect_of_the_classics():
    def kinds(names):
        rows = [row for name in names for row in party_against(name).figures[-1].powers]
        return {row.when for row in rows} | {row.does for row in rows}

    written = {row.get("does", "damage") for keys in classic_tables().values() for row in keys.get("powers", ())}
    assert kinds(sum(TROUPES, ())) >= (written & set(get_args(Does))) | set(get_args(When)) - {"ends"}


def test_every_action_has_chances_that_sum_to_one_under_every_core():
    tried = set()
    for core in CORES:
        rules = rule_set(core, *(packet.id for packet in EXTRAS if packet.needs in ("", core)))
        scene = rulesets.scene_of(replace(menagerie(), rules=rules))
        for verb in scene.rules.verbs.values():
            uses = (use for figure in scene.battle.figures for use in legal_uses(scene, figure, verb))
            if verb.aim == "figure" and (use := next(uses, None)):
                assert sum(finish(odds(scene, Action(use.name, use.figure, use.target))).damage.values()) == 1
                tried.add(verb.name)
    assert tried >= {"attack", "charge", "slam", "grapple", "trip", "bolt"}


def fingerprint():
    games = [Player(rulesets.preset(name), name).play(25) for name in ("glory", "evade", "ultrablue")]
    return sha256(b"".join(map(saved_bytes, games))).hexdigest()


def test_the_same_seed_gives_the_same_game_in_another_process():
    environment = {**os.environ, "PYTHONHASHSEED": "12345", "PYTHONPATH": str(DATA.parent)}
    other = subprocess.run([sys.executable, __file__], env=environment, capture_output=True, text=True, check=True)
    assert other.stdout.strip() == fingerprint()


if __name__ == "__main__":
    print(fingerprint())

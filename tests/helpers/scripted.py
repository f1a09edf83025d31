"""Small battles, and dice that do as they are told."""

from fractions import Fraction
from pathlib import Path

from msgspec.structs import replace

from outflank.core.engine import rounds
from outflank.core.engine.run import run_step
from outflank.core.engine.step import Step
from outflank.core.engine.verbs import refusal
from outflank.core.files.encounter import read_encounter
from outflank.core.files.toml_text import toml_text
from outflank.core.model.battle import Action
from outflank.core.play.game.table_source import check_answer
from outflank.core.report.answers import attack_answer
from outflank.core.rules.rulesets import scene_of

DATA = Path(__file__).parents[1] / "data"
FOES_FIRST, PARTY_FIRST = (1, 6), (6, 1)  # the dice of initiative
ORDERS = ("order.steps", "order.sides", "order.personal")


def man(name, at, facing="E", side="party", **keys):
    """A first-level fighter with 20 hp, a sword and no armor: AC 9 and no bonus of any kind."""
    usual = {"class": keys.pop("cls", "fighter"), "hp": 20, "weapon": "sword"}
    return {"name": name, "side": side, "at": list(at), "facing": facing, **usual, **keys}


def monster(name, at, facing="W", side="foes", **keys):
    """One hit die, 20 hp, AC 9 and one attack for 1d6."""
    usual = {"hd": "1", "hp": 20, "ac": 9, "attacks": ["1d6"]}
    return {"name": name, "side": side, "at": list(at), "facing": facing, **usual, **keys}


def encounter(*figures, rules="glory", map=None, **keys):
    plan = {"width": 20, "height": 20, "outdoors": True, **(map or {})}
    return toml_text({"format": 1, "rules": rules, **keys, "map": plan, "figure": list(figures)})


def battle(*figures, **keys):
    return read_encounter(encounter(*figures, **keys))


def odds(of, attacker, target, action="attack"):
    """What `outflank odds` answers, with real fractions, and the modifiers as rule id to value."""
    answer = attack_answer(of, attacker, target, action)
    if answer["legal"]:
        answer["hit"], answer["kill"] = Fraction(answer["hit"]), Fraction(answer["kill"])
        answer["damage"] = {int(loss): Fraction(chance) for loss, chance in answer["damage"].items()}
        answer["modifiers"] = {term["rule"]: term["value"] for term in answer["modifiers"]}
    return answer


class Script:
    """Plays a battle with the rolls (numbers) and the choices (option labels) given, in the order asked for.

    A call fails if the rules ask for more answers than it gave, or for fewer.
    """

    typed = False

    def __init__(self, start):
        self.scene = scene_of(start)
        self.events = []
        self._answers = []

    @property
    def battle(self):
        return self.scene.battle

    @property
    def log(self):
        return "\n".join(event.text for event in self.events)

    def __getitem__(self, name):
        return next(figure for figure in self.battle.figures if figure.name == name)

    def roll(self, roll):
        assert self._answers and isinstance(self._answers[0], int), f"unscripted: {roll}\n{self.log}"
        check_answer(roll, self._answers[0])
        return self._answers.pop(0)

    def choose(self, choice):
        assert self._answers and self._answers[0] in choice.options, f"unscripted: {choice}\n{self.log}"
        return choice.options.index(self._answers.pop(0))

    def run(self, pending, answers):
        """Resolves these steps, and all that they queue."""
        self._answers = list(answers)
        while pending:
            step = Step(self.scene, self)
            pending, self.scene = run_step(step, pending), step.scene
            self.events += step.events
        assert not self._answers, f"never asked for: {self._answers}\n{self.log}"
        return self

    def action(self, name, verb, target=None, **more):
        return Action(verb, self[name].id, None if target is None else self[target].id, **more)

    def refusal(self, name, verb, target=None, **more):
        return refusal(self.scene, self.action(name, verb, target, **more))

    def fight(self, *answers):
        self.scene = scene_of(replace(self.battle, fighting=True))
        return self.run((Action(rounds.NEW_ROUND),), answers)

    def act(self, name, verb, target=None, answers=(), **more):
        action = self.action(name, verb, target, **more)
        assert refusal(self.scene, action) is None, refusal(self.scene, action)
        return self.run((action, Action(rounds.SETTLE, action.figure)), answers)

    def end_turn(self, *answers):
        return self.run((Action(rounds.NEXT_TURN),), answers)


def turn_of(play, name, kind="melee"):
    """End turns until that figure may do that kind of thing."""
    while not (kind in play.battle.turn.allows and play.battle.turn.includes(play[name])):
        play.end_turn()
    return play


def next_round(play, *answers):
    """Ends the round, whose end takes these answers. The party goes first in the next."""
    while len(play.battle.turns) > 1:
        play.end_turn()
    return play.end_turn(*answers, *PARTY_FIRST)

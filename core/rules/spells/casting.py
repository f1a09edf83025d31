"""Casting a memorised spell: which are left, when one may be begun, and ticking it off."""

from typing import Final

from outflank.core.engine import hooks
from outflank.core.engine.packet import Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.engine.verbs import Cost
from outflank.core.english import counted
from outflank.core.model.battle import Action, Timing
from outflank.core.model.figure import Figure
from outflank.core.model.power import Extent, Power
from outflank.core.model.power_words import spell_words
from outflank.core.model.spells import MemorisedSpell
from outflank.core.rules.base.grid import engaged_refusal
from outflank.core.rules.base.rest import Rest
from outflank.core.rules.powers.riders import double_damage, ride_on_hit
from outflank.core.rules.powers.verbs import NOT_RUN, Supply, declare
from outflank.core.rules.powers.zones import silence_refusal
from outflank.core.rules.spells.packet import CASTING, LIST, MEMORISED

HURT: Final = "was hurt"
FAILED_SAVE: Final = "failed a save"


def ways_of(scene: Scene, figure: Figure) -> list[tuple[MemorisedSpell, Power]]:
    """Each way in which a figure could cast each of its spells, spent or not. One with no rows is a reminder."""
    found: list[tuple[MemorisedSpell, Power]] = []
    for spell in dict.fromkeys(figure.memorised):
        ways = spell.ways(figure.power_level) if LIST.id in scene.rules.in_force else ()
        unlisted = () if ways else (Power(name=spell.name, when="action", area=Extent("self"), does="reminder"),)
        for row in ways + unlisted:
            found.append((spell, row))
    return found


def spell_with(scene: Scene, figure: Figure, power: Power) -> MemorisedSpell:
    """The figure's spell that has this row."""
    return next(spell for spell, row in ways_of(scene, figure) if row == power)


def castings_left(figure: Figure, spell: MemorisedSpell) -> int:
    return sum(each.name == spell.name for each in figure.spells_left)


def cannot_begin(scene: Scene, figure: Figure) -> Reason | None:
    """Why a figure cannot begin any spell just now, or None if it can."""
    for mark in (HURT, FAILED_SAVE) if figure.marks and scene.fighting else ():
        if figure.mark(mark):
            return CASTING.says(f"{figure.name} {mark} this round")
    return engaged_refusal(scene, figure, "begin a spell") or silence_refusal(scene, figure)


class Memory(Supply):
    name = "cast-spell"
    menu = "Cast a spell"
    cost: Cost = "round"
    timing: tuple[Timing, ...] = ("magic",)
    waits_for_reminders = True

    def rows(self, scene: Scene, figure: Figure) -> list[Power]:
        return [row for _, row in ways_of(scene, figure)] if figure.memorised else []

    def unable(self, scene: Scene, figure: Figure) -> Reason | None:
        return cannot_begin(scene, figure) if figure.spells_left else MEMORISED.says("No spells are left")

    def lacks(self, scene: Scene, figure: Figure, power: Power) -> Reason | None:
        spell = spell_with(scene, figure, power)
        if castings_left(figure, spell):
            return None
        return MEMORISED.says("It has been cast" if spell in figure.spells_held else "It was lost with a level")

    def note(self, scene: Scene, figure: Figure, power: Power) -> str:
        return f"{castings_left(figure, spell_with(scene, figure, power))} left"

    def about(self, scene: Scene, figure: Figure, power: Power) -> str:
        return spell_words(spell_with(scene, figure, power), figure.power_level, power)

    def rule_for(self, power: Power) -> str:
        return MEMORISED.id if power.does == "reminder" else LIST.id

    def when(self, power: Power) -> tuple[Timing, ...]:
        return self.timing

    def announce(self, step: Step, action: Action, power: Power, where: str) -> None:
        caster, spell = step[action.figure], spell_with(step.scene, step[action.figure], power)
        left = len(caster.spells_left) - 1
        text = f"{caster.name} casts {spell.name}{where} ({counted(left, 'spell') if left else 'no spells'} left)."
        words = f" {power.text or spell.text}".rstrip() + NOT_RUN if power.does in ("reminder", "mark") else ""
        cited, public = (self.rule_for(power), MEMORISED.id, CASTING.id), f"{caster.name} casts a spell."
        named = (caster.id,) if action.target is None else (caster.id, action.target)
        at = action.at if action.target is None else step[action.target].at
        step.log("spell", text + words, cited, caster.id, at=at, public=public, named=named)

    def pay(self, step: Step, figure: Figure, power: Power) -> None:
        spell = spell_with(step.scene, figure, power)
        if castings_left(figure, spell):  # the referee may allow one that is spent
            step.change(figure.id, spells_cast=(*figure.spells_cast, spell.name))


declare(MEMORISED, Memory())
MEMORISED.verb(Rest)
# A spell can grant a row that rides on a hit, whether or not `powers` is in force.
LIST.on(hooks.AFTER_BLOW)(ride_on_hit)
LIST.on(hooks.MULTIPLIER)(double_damage)


@MEMORISED.on(hooks.TAG)
def spells_tag(scene: Scene, figure: Figure) -> Reason | None:
    if not figure.memorised:
        return None
    return MEMORISED.says(counted(len(figure.spells_left), "spell") if figure.spells_left else "no spells")


@CASTING.on(hooks.WOUNDED)
def note_wound(step: Step, figure: Figure, lost: int, types: tuple[str, ...]) -> None:
    if figure.memorised and step.scene.fighting:
        step.mark(figure.id, HURT)


@CASTING.on(hooks.SAVE_FAILED)
def note_failed_save(step: Step, figure: Figure) -> None:
    if figure.memorised and step.scene.fighting:
        step.mark(figure.id, FAILED_SAVE)

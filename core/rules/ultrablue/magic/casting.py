"""Casting: aiming a spell, paying for it, and what goes wrong."""

from collections.abc import Iterable

from outflank.core.board.squares import Square, bearing, centre, square_name
from outflank.core.engine import hooks
from outflank.core.engine.hostility import hostile
from outflank.core.engine.packet import Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.engine.verbs import Verb
from outflank.core.model.battle import Action, Timing
from outflank.core.model.dice import Dice
from outflank.core.model.figure import Figure
from outflank.core.model.house import Spell
from outflank.core.model.power import Power
from outflank.core.model.requests import Roll
from outflank.core.rules.base.grid import engaged_refusal
from outflank.core.rules.base.rest import Rest
from outflank.core.rules.powers.effects import SPREAD
from outflank.core.rules.powers.targets import area_of, sees
from outflank.core.rules.powers.verbs import NOT_RUN
from outflank.core.rules.powers.zones import silence_refusal
from outflank.core.rules.ultrablue.magic.packet import OVERCAST, SLOTS, SPELLS, is_wizard, slots_left
from outflank.core.rules.ultrablue.magic.rows import row_of


def spell_summary(spell: Spell) -> str:
    shape = {"figure": "one figure", "burst": f"{spell.size} ft burst"}.get(
        spell.shape, f"{spell.size} ft {spell.shape}"
    )
    reach = "" if spell.shape in ("line", "cone") else f" within {spell.range} ft" if spell.range else " on the caster"
    lasts = f", {spell.rounds} rounds" if spell.rounds > 1 else ""
    return f"{shape}{reach}{lasts}" + (", save against spells" if spell.save else "")


def _unfit_target(scene: Scene, caster: Figure, spell: Spell, at: Square) -> Reason | None:
    target = next(iter(scene.standing_in([at])), None)
    if target is None:
        return SPELLS.says("Aim it at a figure")
    if target.id == caster.id and spell.effect in ("push", "pull", "swap"):
        return SPELLS.says("Aim it at another figure")
    if scene.distance(caster, target) > 1 and not sees(scene, caster, target):
        return SPELLS.says(f"{caster.name} cannot see {target.name}")
    return None


class Cast(Verb):
    name = "cast"
    aim = "block"
    timing: tuple[Timing, ...] = ("magic",)
    menu = "Cast a spell"

    def label(self, scene: Scene, action: Action) -> str:
        return action.style

    def about(self, scene: Scene, action: Action) -> str:
        spell = scene.rules.spells[action.style]
        return f"{spell.text} ({spell_summary(spell)})".strip()

    def short_note(self, scene: Scene, action: Action) -> str:
        spell = scene.rules.spells[action.style]
        return f"{'words only' if spell.effect == 'mark' else spell.effect}, {spell.shape}"

    def spreads(self, scene: Scene, action: Action) -> bool:
        return True

    def row(self, scene: Scene, action: Action) -> Power | None:
        """The row that an action's spell is carried out by, or None if there is no such spell."""
        spell = scene.rules.spells.get(action.style)
        return row_of(spell) if spell else None

    def suits(self, scene: Scene, figure: Figure) -> bool:
        return is_wizard(figure)

    def choices(self, scene: Scene, figure: Figure) -> Iterable[Action]:
        known = (name for name in scene.rules.spells if not figure.spells or name in figure.spells)
        return [Action(self.name, figure.id, style=name) for name in known]

    def uses(self, scene: Scene, figure: Figure) -> Iterable[Action]:
        for other in (figure, *scene.enemies(figure)):
            for choice in self.choices(scene, figure):
                yield Action(self.name, figure.id, at=other.at, style=choice.style)

    def unable(self, scene: Scene, figure: Figure) -> Reason | None:
        if not is_wizard(figure):
            return SLOTS.says("Needs a magic-user or an elf")
        if not slots_left(figure) and OVERCAST.id not in scene.rules.in_force:
            return SLOTS.says("No slots are left")
        return engaged_refusal(scene, figure, "begin a spell") or silence_refusal(scene, figure)

    def refuse(self, scene: Scene, action: Action) -> Reason | None:
        assert action.at is not None
        spell, feet = scene.rules.spells.get(action.style), scene.range_to(scene[action.figure], action.at, 1)
        if spell and spell.shape not in ("line", "cone") and feet > spell.range:
            too_far = f"{feet} ft away, and it reaches {spell.range} ft"
            return SPELLS.says(too_far if spell.range else "Aim it at the caster")
        return self.impossible(scene, action)

    def impossible(self, scene: Scene, action: Action) -> Reason | None:
        assert action.at is not None
        caster, spell = scene[action.figure], scene.rules.spells.get(action.style)
        if spell is None or (caster.spells and spell.name not in caster.spells):
            return SPELLS.says(f"{caster.name} does not know that spell")
        seen = scene.floor.open(action.at) and scene.floor.clear(caster.centre, centre(action.at))
        if spell.shape not in ("line", "cone") and not seen:
            return Reason("grid.walls", "That square is out of sight")
        if spell.shape == "figure":
            return _unfit_target(scene, caster, spell, action.at)
        return (
            None if area_of(scene, caster, row_of(spell), action.at) else SPELLS.says("It has nowhere to go that way")
        )

    def perform(self, step: Step, action: Action) -> None:
        assert action.at is not None
        caster, spell = step[action.figure], step.scene.rules.spells[action.style]
        step.spend(caster.id, action=True)
        if action.at not in caster.squares:
            step.change(caster.id, facing=bearing(caster.centre, centre(action.at)))
        step.hit = _pay(step, caster, spell)
        if not step.hit:
            step.then(Action("mishap", caster.id))
            return
        squares = area_of(step.scene, caster, row_of(spell), action.at)
        aimed = [each.id for each in step.scene.standing_in(squares)[:1] if spell.shape == "figure"]
        where = f"on {step[aimed[0]].name}" if aimed else f"at {square_name(action.at)}"
        left, paid = slots_left(step[caster.id]), SLOTS if slots_left(caster) else OVERCAST
        cost = f" ({_slots(left)} left)" if paid is SLOTS else ""
        text = f"{caster.name} casts {spell.name} {where}{cost}. {spell.text}".strip() + NOT_RUN * (
            spell.effect == "mark"
        )
        step.log(
            "spell",
            text,
            (SPELLS.id, paid.id),
            caster.id,
            at=action.at,
            public=f"{caster.name} casts a spell.",
            named=(caster.id, *aimed),
        )
        step.amend(power=row_of(spell), squares=squares)
        step.then(Action(SPREAD, caster.id, at=action.at, path=squares, power=row_of(spell), rule=SPELLS.id))


SPELLS.verb(Cast)


def _pay(step: Step, caster: Figure, spell: Spell) -> bool:
    """Pays for a spell with a slot, or else with a save, and returns whether it is cast."""
    if slots_left(caster):
        step.change(caster.id, slots_used=caster.slots_used + 1)
        return True
    step.log("spell", f"{caster.name} has no slots left, and risks {spell.name}.", OVERCAST.id, caster.id, public="")
    return step.save(caster.id, "spells", OVERCAST.id)


def _slots(count: int) -> str:
    return f"{count or 'no'} slot{'' if count == 1 else 's'}"


@OVERCAST.task("mishap")
def mishap(step: Step, action: Action) -> None:
    scene, caster, table = step.scene, step[action.figure], step.scene.battle.rules.mishaps
    if not table:
        step.announce("spell", f"{caster.name}’s spell fizzles.", OVERCAST.id, caster.id)
        return
    rolled = step.roll(Roll(Dice(1, len(table)), "Mishap", OVERCAST.id, caster.id))
    spell = table[rolled - 1]
    step.log(
        "spell",
        f"Mishap {rolled}: {spell.name}. {spell.text}".strip(),
        OVERCAST.id,
        caster.id,
        public=f"{caster.name}’s spell goes wrong.",
    )
    victim = caster if spell.centre == "caster" else _nearest(scene, caster, ally=spell.centre == "nearest-ally")
    squares = area_of(scene, caster, row_of(spell), victim.at) if victim else ()
    step.then(Action(SPREAD, caster.id, path=squares, power=row_of(spell), rule=OVERCAST.id))


def _nearest(scene: Scene, caster: Figure, ally: bool) -> Figure | None:
    others = (
        other for other in scene.figures if other.standing and other.id != caster.id and hostile(caster, other) != ally
    )
    seen = (other for other in others if scene.in_sight(caster, other))
    return min(seen, key=lambda other: scene.distance(caster, other), default=None)


@SLOTS.on(hooks.TAG)
def slots_tag(scene: Scene, figure: Figure) -> Reason | None:
    return SLOTS.says(_slots(slots_left(figure))) if is_wizard(figure) else None


SLOTS.verb(Rest)

"""A power's row, read back as a plain sentence."""

from outflank.core.english import counted, listed
from outflank.core.model.dice import Dice, signed
from outflank.core.model.power import Changes, Filter, Length, Power, Save
from outflank.core.model.spells import MemorisedSpell

_KINDS = {
    "undead": "the undead", "enchanted": "the enchanted", "living": "the living", "flying": "fliers", "elf": "elves",
    "person": "people", "goblin": "goblin-kind", "surprised": "the surprised", "small": "small folk",
    "unarmored": "the unarmored", "icy": "creatures of the cold", "engaged": "those in melee",
}  # fmt: skip
_TYPES = {"slash": "edges", "pierce": "points", "bludgeon": "blunt blows"}
_NUMBERS = {
    "hit": "to hit", "damage": "damage", "defence": "AC", "be_hit": "to be hit", "saves": "to saves",
    "morale": "morale", "initiative": "initiative", "attacks": "round of attacks",
}  # fmt: skip
_LINGERING = {
    "mark": "the place is marked",
    "fog": "a fog hides whatever is in it or past it",
    "darkness": "a darkness blinds and hides all who are in it",
    "light": "the place is lit",
    "wall": "a wall rises wherever nobody stands",
    "fire": "flames deal {damage} each round to all who are in them",
    "web": "a web holds fast all who are in it",
    "silence": "no spell can be cast there",
    "lock": "any door there is held shut",
}


def length_words(length: Length) -> str:
    """A stretch of time, such as "2d4 turns" or "6 turns and 1 more a level"."""
    one = length.unit.removesuffix("s")
    if length.per_level and not (length.dice.count or length.dice.plus):
        return f"{counted(length.per_level, one)} a level"
    words = f"{length.dice} {length.unit if length.dice != Dice(0, 1, 1) else one}"
    return f"{words} and {length.per_level} more a level" if length.per_level else words


def save_words(save: Save) -> str:
    """A saving throw, such as "against poison at +2"."""
    a_level = f", with {signed(save.per_level)} for each level of the caster," if save.per_level else ""
    return f"against {save.against}" + (f" at {signed(save.bonus)}" if save.bonus else "") + a_level


def changes_words(changes: Changes) -> str:
    """What a power adds, such as "+1 to hit and +1 morale"."""
    return listed(
        [f"{signed(value)} {words}" for field, words in _NUMBERS.items() if (value := getattr(changes, field))]
    )


def area_words(power: Power) -> str:
    """Where a power acts, such as "a cone 80 ft long and 30 ft wide" or "one figure within 60 ft"."""
    area, within = power.area, f" within {power.range} ft" if power.range else ""
    if area.shape == "self":
        return "itself"
    if area.shape == "one":
        return f"one figure{within or ' that it touches'}"
    if area.shape == "sight":
        return f"all who see it{within}"
    if area.shape == "burst":
        return f"a burst of {area.length} ft radius{within}" if within else f"all within {area.length} ft"
    if area.shape == "cube":
        return f"a {area.length} ft cube{within}"
    wide, rebounds = f" and {area.width} ft wide" * (area.width > 5), ", which rebounds from walls" * power.rebounds
    return f"a {area.shape} {area.length} ft long{wide}{within}{rebounds}"


def _types(types: tuple[str, ...]) -> str:
    """Some types of damage, as alternatives."""
    return listed([_TYPES.get(each, each) for each in types], "or")


def _hd(of: Filter) -> str:
    """A filter's hit dice, such as "4+1 HD"."""
    return f"{of.hd}{f'+{of.plus}' * (of.plus > 0)} HD"


def proof_words(power: Power) -> str:
    """What a proof figure is, such as "harmed only by silver or magic"."""
    return f"harmed only by {_types(power.by)}" if power.by else f"not harmed by {_types(power.not_by)}"


def _only(only: Filter) -> str:
    """Those whom a row is only for."""
    limits = [f"size {only.size} or less"] * (only.size > 1) + [f"{_hd(only)} or less"] * (only.hd > 0)
    who = listed([_KINDS.get(each, f"{each}s") for each in only.kinds])
    who = f"{who or 'those'} of a man's size or less" if only.size == 1 else who or "those"
    return f"{who} of {' and '.join(limits)}" if limits else who


def _spared(spares: Filter) -> str:
    """Those whom a row spares."""
    large = [f"anything of size {spares.size} or more"] * (spares.size > 0)
    strong = [f"anything of {_hd(spares)} or more"] * (spares.hd > 0)
    return listed([*(_KINDS.get(each, f"{each}s") for each in spares.kinds), *large, *strong])


def _damage(power: Power) -> str:
    """A row's damage, such as "2d6 fire damage"."""
    kind = f"{power.element} damage".strip()
    if power.scale == "hp":
        return f"{kind} equal to the attacker's hit points"
    if power.scale == "x2":
        return "double damage"
    return f"{power.damage} {kind}" + " for each level or HD of its user" * (power.scale == "level")


def _attacks(power: Power) -> str:
    """The attacks of the routine that a row goes with."""
    numbers = [str(each + 1) for each in power.attacks]
    if power.test and power.test.kind == "both":
        return f"attack{'s' * (len(numbers) > 1)} {listed(numbers)}"
    in_a_row = len(numbers) > 3 and power.attacks[-1] - power.attacks[0] == len(numbers) - 1
    return f"any of attacks {numbers[0]} to {numbers[-1]}" if in_a_row else f"attack {listed(numbers, 'or')}"


def _trigger(power: Power) -> str:
    """When a row acts, and where."""
    test = power.test
    kind = test.kind if test else ""
    if power.when == "hit":
        words = f"on a hit with {_attacks(power)}" if power.attacks else "on a hit"
        if kind == "both":
            return f"when {_attacks(power) if power.attacks else 'all its attacks'} hit one victim in a round"
    elif power.when == "struck":
        words = "when it is hit" + f" by {_types(power.by)}" * bool(power.by)
        words += f", but not by {_types(power.not_by)}" * bool(power.not_by)
        words += f", on {area_words(power)}" * (power.area.shape != "one")
    elif power.when == "action":
        unaimed = power.does == "spawn" or (power.does == "reminder" and power.area.shape == "self")
        words = "as its action" + f", on {area_words(power)}" * (not unaimed)
        words += (
            "" if power.to_hit is None else ", with a roll to hit" + f" at {signed(power.to_hit)}" * bool(power.to_hit)
        )
        words += f", {power.times} times" * (power.times > 1)
    elif power.when == "aura":
        words = f"{'once a fight' if power.checked_once else 'each round'}, on {area_words(power)}"
    elif power.when == "gaze":
        words = f"on an enemy that meets its gaze within {power.range or 30} ft"
    else:
        words = f"when no longer {power.during}" if power.when == "ends" else ""
    if test is None:
        return words
    proviso = {
        "natural": f"with a natural {test.number}" + " or more" * (test.number < 20),
        "margin": f"by {test.number} or more, or with a natural 20",
        "run": f"after a clear run of {test.number} ft",
        "first": "with its first attack",
        "chance": f"{test.number} time{'s' * (test.number > 1)} in {test.out_of}",
        "halved": "if that leaves the victim with under half its hit points",
        "daylight": "in daylight",
        "together": f"if {test.number} with this power are in the fight",
        "burnt": "once it has a wound that it cannot regenerate",
    }
    return f"{words}, {proviso.get(kind, '')}".strip(", ")


def _trait(power: Power) -> str:
    """What a standing trait says of its holder."""
    if power.does == "regenerate":
        words = f"regains {power.amount} hp a round"
        words += f", starting {length_words(power.after)} after its first wound" if power.after else ""
        words += f", but not what it lost to {_types(power.not_by)}" * bool(power.not_by)
        return words + (f". It rises {length_words(power.rises)} after it falls" if power.rises else "")
    if power.does == "proof" and power.against:
        return f"is {proof_words(power)}, if the attack is {'a missile' if power.against == 'missile' else 'in melee'}"
    if power.does == "proof":
        return f"is {proof_words(power)}" + ", and takes half" * (power.scale == "half")
    return {
        "fly": f"flies {power.amount} ft a round",
        "surprise": f"surprises on {f'1 to {power.amount}' if power.amount > 1 else 1} in 6",
        "resist": f"has +2 to saves against {power.element}, and takes 1 less from each die of it",
        "images": f"has {power.count or power.amount} mirror images to draw attacks",
        "first": "always acts first",
        "last": "always acts last",
        "heads": f"loses a head, and its attack, for each {power.amount} damage",
    }.get(power.does, "")


def _spawned(power: Power) -> str:
    """What a row brings."""
    creature = power.creature
    what = creature.name.lower() if creature and creature.name else "lesser copy"
    what += f" of {creature.hd} HD" if creature and creature.hd and not creature.name else ""
    return f"it brings {power.count or 1} × {what}"


def _effect(power: Power) -> str:
    """What becomes of a victim, as a phrase with no subject."""
    each_round = f"takes {_damage(power)} each round"
    ruined = f"{power.stuff} {'weapon' if power.when == 'struck' else 'armor'}".strip()
    words = {
        "kill": "dies",
        "stone": "turns to stone",
        "condition": f"is {power.condition}",
        "charm": "is charmed",
        "drain": f"loses {counted(power.amount, 'level')}",
        "weaken": f"loses {power.amount} STR",
        "cling": f"is clung to, and {each_round}" + ", starting at once" * power.at_once,
        "swallow": f"is swallowed, and {each_round}",
        "ruin": f"has its {ruined} ruined",
        "heal": f"regains {power.damage} hp" + f", or is no longer {power.condition}" * bool(power.condition),
        "cure": f"is no longer {power.condition}",
        "push": f"is thrown {power.amount} ft back",
        "pull": f"is dragged {power.amount} ft closer",
        "swap": "changes places with the caster",
        "disarm": "drops its weapon",
        "dispel": "is rid of every spell, as is the ground",
        "grant": f"is {power.condition}" if power.condition else "gains a power",
    }.get(power.does) or _trait(power)
    hurts = (power.damage or power.scale in ("hp", "x2")) and power.does not in ("cling", "swallow", "heal")
    parts = [f"takes {_damage(power)}"] * bool(hurts) + [words] * bool(words)
    if power.modify:
        parts.append(
            f"has {changes_words(power.modify)}"
            + {"melee": " in melee", "missile": " against missiles"}.get(power.against, "")
        )
    words = listed(parts)
    if power.lasts or power.while_near:
        words += f" for {length_words(power.lasts)}" if power.lasts else " while it stays near"
    return words + (f" after {length_words(power.after)}" if power.after and power.does != "regenerate" else "")


def _outcome(power: Power) -> str:
    """Whom a row acts on, with what save, and what comes of it."""
    save, effect = power.save, _effect(power)
    if power.does == "reminder":
        return (power.text.rstrip(".") or "the referee decides") + (f" (save {save_words(save)})" if save else "")
    if power.does == "spawn":
        return _spawned(power) + (f", after {length_words(power.after)}" if power.after else "")
    if power.does in _LINGERING:
        lasts = f", for {length_words(power.lasts)}" if power.lasts else ""
        return _LINGERING[power.does].format(damage=_damage(power)) + lasts
    who = "it" if power.when in ("always", "ends") or power.area.shape == "self" else "the victim"
    if who != "it" and power.area.shape != "one":
        who = {"enemies": "each enemy", "allies": "each ally"}.get(power.affects, "each")
    elif who != "it" and (power.when == "struck" or power.kindly):
        who = "the attacker" if power.when == "struck" else "that figure"
    if save is None:
        return f"{who} {effect}"
    if power.does == "cure":
        return f"{who} {effect}, if it saves {save_words(save)}".rstrip(",")
    return (
        f"{who} {effect}, halved by a save {save_words(save)}"
        if save.half
        else f"{who} saves {save_words(save)} or {effect}"
    )


def sentence(power: Power) -> str:
    """What a power does, in a sentence or a few, without its name."""
    standing = power.when == "always"
    parts = [": ".join(filter(None, (_trigger(power), _outcome(power))))]
    if standing and power.attacks:
        parts[0] += f" with {_attacks(power)}"
    if power.grants:
        parts.append(sentence(power.grants).rstrip("."))
    if power.only:
        parts.append(f"{'this holds only against' if standing else 'it affects only'} {_only(power.only)}")
    if power.spares:
        parts.append(f"{'this does not hold against' if standing else 'it spares'} {_spared(power.spares)}")
    if power.pool:
        pool = "1 hit die" if power.pool == Dice(0, 1, 1) else f"{power.pool} hit dice"
        parts.append(f"it affects {pool} {'a level' if power.pool_a_level else 'in all'}, the weakest first")
    if power.count and power.does not in ("spawn", "images"):
        parts.append(f"it affects at most {power.count}")
    if power.uses is not None:
        left = max(0, power.uses - power.used)
        parts.append(f"{left} of {power.uses} uses are left" if power.used else f"it has {counted(power.uses, 'use')}")
    elif power.chance and power.chance[0] < power.chance[1]:  # with no count of uses, nothing else holds it back
        parts.append(f"it is used {counted(power.chance[0], 'round')} in {power.chance[1]}")
    if power.dies:
        parts.append("using it is its own end")
    if power.text and power.does != "reminder":
        parts.append(power.text.rstrip("."))
    return " ".join(f"{part[:1].upper()}{part[1:]}." for part in parts)


def spell_words(spell: MemorisedSpell, caster_level: int, way: Power | None = None) -> str:
    """What a spell does when it is cast in one way, or in each of its ways, in sentences."""
    ways = [way] if way and spell.powers else spell.ways(caster_level)
    said = [sentence(each).removeprefix("As its action, ") for each in ways]
    words = " Or ".join(said) or "The referee says what it does."
    return f"{words[:1].upper()}{words[1:]} {spell.text}".strip()

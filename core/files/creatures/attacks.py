"""Reads a creature's routine of attacks from its Attacks field, its Damage field, or both."""

import re
from collections.abc import Sequence
from dataclasses import replace

from outflank.core.english import counted
from outflank.core.errors import BadInput
from outflank.core.files.creatures.attack_grammar import NO_HARM, Phrase, Role, is_special, routine_of
from outflank.core.files.creatures.attack_tokens import LIMBS, tokens_of
from outflank.core.files.creatures.books import Book
from outflank.core.files.creatures.creature import FieldReading, Mention
from outflank.core.files.creatures.gear import weapon_in
from outflank.core.files.creatures.power_spellings import spelling_of
from outflank.core.model.dice import D6, Dice
from outflank.core.model.house import RuleSet
from outflank.core.model.power import MOST_ATTACKS

_HARMLESS = re.compile(r"(?:none|nil|no|0|-+|n/a)$")
_IN_ROUNDS = re.compile(
    r"([1-9]) ?(?:attacks? )?(?:/|per|every|in) ?([1-4])(?: rounds?\b|(?= ?(?:$|[(,;]|or\b|with\b))|(?<=[357]/2)(?= ))"
)
# A letter where a digit should be, or damage that depends on something else.
_NOT_UNDERSTOOD = re.compile(r"[0-9](?:-|d)[a-z]\b|[0-9][abce-gi-wyz]\b|\bvaries|^[^(]*[0-9] per (?:level|hd|hit di)")
_FILLER = (
    r"each|per|by|as|or|and|a|an|the|of|to|with|type|see|below|above|text|damage|dmg|dam|hps?|points?|pts?|melee|missile"
    r"|fire(?<=missile fire)|ranged?|thrown|close|near|far|weapons?|two-handed|long|short|great|giant|huge|large|small"
)
_SAYS_NOTHING = re.compile(rf"\b(?:{LIMBS}|{_FILLER})\b|(?<![\w-])[-+][0-9]\b|\W")


class _Attacks:
    """The blows of one routine as they are worked out, with what was guessed, doubted and left over."""

    def __init__(self, rules: RuleSet) -> None:
        self.rules = rules
        self.guess = self.doubt = ""
        self.left_over: list[Phrase] = []

    def names_a_blow(self, text: str) -> bool:
        return bool(re.search(rf"\b(?:{LIMBS}|weapons?)\b", text) or weapon_in(text, self.rules))

    def says_something(self, text: str) -> bool:
        """Whether a rider has more in it than the names of limbs and weapons."""
        words = _SAYS_NOTHING.sub(" ", text).split()
        return bool(re.search("[a-z]", "".join(words))) and not (
            len(words) <= 3 and weapon_in(text, self.rules) and "poison" not in text
        )

    def is_a_shot(self, phrase: Phrase) -> bool:
        weapon = weapon_in(phrase.name, self.rules)
        return weapon.missile == "strung" if weapon else phrase.ranged and not self.names_a_blow(phrase.name)

    def parse(self, text: str, role: Role) -> list[Phrase]:
        """Parse a field, and take for each attack the first of its choices that is a blow in melee."""
        routine = routine_of(tokens_of(text), role)
        self.left_over += routine.others
        taken = []
        for choices in routine.choices:
            blows = [each for each in choices if each.dice or (role == "both" and self.is_a_weapon(each))]
            melee = [each for each in blows if not (self.is_a_shot(each) or is_special(each))]
            first = choices[0] if role == "attacks" else (melee or blows or choices)[0]
            if not first.counted and choices[0].counted and not choices[0].dice:  # "2 talons or beaks (1d6)"
                first = replace(first, times=choices[0].times)
            taken.append(first)
            self.left_over += [each for each in choices if each.text != first.text]
        if any(not re.match("(?:by |as |per )?weapon", each.text) for each in self.left_over):
            self.guess = "the first choice is taken"
        return taken

    def is_a_weapon(self, phrase: Phrase) -> bool:
        return "weapon" in phrase.name or bool(weapon_in(phrase.name, self.rules))

    def paired(self, attacks: Sequence[Phrase], damages: Sequence[Phrase]) -> list[Phrase]:
        """Match each attack with its damage: by name, by count or by position."""
        total = sum(each.times for each in attacks)
        harmful = [each for each in damages if each.dice or self.is_a_weapon(each)]
        if not total:
            self.doubt = "it has damage but no attacks; it is given one"
            return list(damages)
        best = [max(damages, key=lambda damage: len(damage.stems & attack.stems)) for attack in attacks]
        if all(attack.stems & damage.stems for attack, damage in zip(attacks, best, strict=True)):
            if any(
                other.dice != damage.dice and other.stems & attack.stems == damage.stems & attack.stems
                for attack, damage in zip(attacks, best, strict=True)
                for other in harmful
            ):
                self.doubt = "more than one damage fits an attack; the first is taken"
            self.left_over += [each for each in damages if each not in best]
            return [_joined(*pair) for pair in zip(attacks, best, strict=True)]
        for listed in (damages, harmful):
            singly = [replace(each, times=1) for each in listed for _ in range(min(each.times, MOST_ATTACKS + 1))]
            if len(singly) == total:
                named = [replace(each, times=1) for each in attacks for _ in range(each.times)]
                pairs = list(zip(named, singly, strict=True))
            elif len(listed) == len(attacks) and not any(each.counted for each in listed):
                pairs = list(zip(attacks, listed, strict=True))
            else:
                continue
            self.left_over += [each for each in damages if each not in listed]
            return [_joined(*pair) for pair in pairs]
        self.left_over += [each for each in damages if each not in harmful]
        if len(harmful) == 1 and not harmful[0].counted:
            # One damage serves every attack that is a blow, unless it names one of them.
            struck = [each for each in attacks if each.stems & harmful[0].stems]
            struck = struck or [each for each in attacks if each is attacks[0] or self.names_a_blow(each.name)]
            if len(struck) > 1:
                self.guess = "the one damage is taken for every attack"
            return [_joined(each, harmful[0]) if each in struck else each for each in attacks]
        if harmful:
            listed_in_all = sum(each.times for each in harmful)
            self.doubt = f"{counted(total, 'attack')} but damage for {listed_in_all}; they are taken in order"
        return harmful[:total] or list(attacks)

    def spread(self, attacks: list[Phrase]) -> list[Phrase]:
        """Share out a bracket of several dice, as in "2 claws, 1 bite (1d4/1d8)"."""
        found: list[Phrase] = []
        waiting: list[Phrase] = []
        for phrase in attacks:
            if phrase.dice is None:
                waiting.append(phrase)
                continue
            group = [*waiting, phrase]
            dice = [Phrase("", dice=each) for each in (phrase.dice, *phrase.more_dice)]
            if phrase.more_dice and len(dice) in (len(group), sum(each.times for each in group)):
                group = self.paired(group, dice)
            elif phrase.more_dice:
                self.doubt = "the first of several damages is taken"
            found, waiting = found + group, []
        return found + waiting

    def armed(self, phrase: Phrase) -> Phrase:
        """Give dice to an attack that only names a weapon."""
        said = f"{phrase.name} {phrase.rider}"
        kind = weapon_in(said, self.rules)
        if phrase.dice is not None or not (kind or "weapon" in said):
            return phrase
        dice = kind.dice if kind else D6
        self.guess = f"{'the' if kind else 'a'} weapon is taken to deal {dice}"
        plus = re.search(r"[a-z] ?([-+]) ?([0-9])(?![0-9d]| melee| missile| to hit)", phrase.text)
        return replace(
            phrase,
            dice=Dice(dice.count, dice.sides, int(plus[1] + plus[2]) if plus else 0),
            rider="" if phrase.rider.isdigit() else phrase.rider,
        )

    def blows(self, phrases: Sequence[Phrase]) -> list[Phrase]:
        """Keep the phrases that are blows in melee. A touch that only has a rider is a blow for no damage."""
        phrases = [self.armed(each) for each in phrases]
        struck = [each for each in phrases if each.dice and not (is_special(each) or self.is_a_shot(each))]
        struck = struck or [each for each in phrases if each.dice and not is_special(each)]
        kept = []
        for phrase in phrases:
            touches = self.names_a_blow(phrase.name) and not is_special(phrase)
            if phrase in struck:
                kept.append(phrase)
            elif not phrase.dice and self.says_something(phrase.rider) and (touches or not (struck or kept)):
                kept.append(replace(phrase, dice=NO_HARM))
            else:
                self.left_over.append(phrase)
                if touches and struck and not phrase.dice:
                    self.doubt = f'"{phrase.text}" has no damage, and is left out'
        return kept


def _joined(attack: Phrase, damage: Phrase) -> Phrase:
    """Make one phrase of an attack and its damage. A damage with no dice, such as "paralysis", is a rider."""
    harmless = damage.dice is None and not damage.stems <= attack.stems and "weapon" not in damage.name
    rider = damage.text if harmless else damage.rider
    return replace(
        attack,
        text=damage.text
        if attack.stems <= damage.stems and not attack.ranged
        else f"{attack.text} {damage.text}".strip(),
        name=f"{attack.name} {'' if harmless else damage.name}".strip(),
        dice=damage.dice or attack.dice,
        rider=rider if attack.rider in rider else f"{rider} {attack.rider}".strip(),
        guess=attack.guess or damage.guess,
        doubt=attack.doubt or damage.doubt or "the first of several damages is taken" * bool(damage.more_dice),
    )


def _with_shared_rider(damages: list[Phrase]) -> list[Phrase]:
    """Give all of "1-3/1-3/1-3 + paralysis" the rider. More dice, or a poison, stay with the last."""
    alike = len({each.dice for each in damages}) == 1 and not any(each.name or each.rider for each in damages[:-1])
    shared = alike and not re.search("^[0-9]|poison", damages[-1].rider)
    return [replace(each, rider=damages[-1].rider) for each in damages] if shared else damages


def _other_attacks(attacks: Sequence[Phrase], damages: Sequence[Phrase]) -> list[Phrase]:
    """Pair the choices that were not taken, as in "1 bite or 1 breath" with "1d6 or 3d6"."""
    if len(attacks) == len(damages) and all(each.dice for each in damages):
        return [_joined(*pair) for pair in zip(attacks, damages, strict=True)]
    return [*attacks, *damages]


def _missile_keys(text: str, rules: RuleSet) -> dict[str, object]:
    """Return the keys for a bow or a sling in the text. A routine only strikes in melee, so these are weapons."""
    for number, part in enumerate(re.split(r"\bor |[,;]| and ", text)):
        if (kind := weapon_in(part, rules)) and kind.missile == "strung":
            return {"spare": [kind.name]} if number else {"weapon": kind.name}
    return {}


def _mentions(read: _Attacks, blows: Sequence[Phrase]) -> tuple[Mention, ...]:
    places: dict[tuple[str, str], tuple[int, ...]] = {}
    for number, blow in enumerate(blows, 1):
        for place, text in (("rider", blow.rider), ("name", blow.name)):
            if read.says_something(text):
                places[place, text] = (*places.get((place, text), ()), number)
    found = [
        Mention(text, "rider" if place == "rider" else "name", numbers) for (place, text), numbers in places.items()
    ]
    for other in read.left_over:
        just_a_blow = read.names_a_blow(other.name) or (other.dice and not (is_special(other) or other.ranged))
        spelling = spelling_of(other.text if other.ranged and not read.says_something(other.rider) else other.name)
        if spelling and spelling.usual["when"] == "hit" and other.dice and not is_special(other):
            found.append(Mention(other.text, "unused"))  # a "poisoned dart" poisons no other attack
        elif spelling:
            found.append(Mention(other.text, "action"))
        elif just_a_blow and read.says_something(other.rider) and all(each.rider != other.rider for each in blows):
            found.append(Mention(other.text, "unused"))
        elif not just_a_blow and read.says_something(other.text):
            found.append(Mention(other.text, "action"))
    return tuple(found)


def _in_one_round(attacks: str, damages: int) -> tuple[str, str]:
    """Rewrite a rate such as "3/2" as a count, with any doubt. With a damage for each, "2/1" is two counts."""
    rate = _IN_ROUNDS.match(attacks)
    if not rate or (rate[2] == "1" and damages > 1):
        return attacks, ""
    each_round = max(1, int(rate[1]) // int(rate[2]))
    doubt = f"{rate[1]} in {rate[2]} rounds is taken as {counted(each_round, 'attack')} a round"
    return f"{each_round}{attacks[rate.end() :]}", doubt * (rate[2] != "1")


def _doubt(attacks: str, damage: str, blows: Sequence[Phrase]) -> str:
    """Say what is in doubt about a routine as a whole."""
    means_no_harm = re.search(r"[0-9]|\bno(?:ne)?\b|nil", damage or attacks.partition("(")[2])
    if not blows or not (means_no_harm or any(each.dice != NO_HARM or spelling_of(each.rider) for each in blows)):
        return "it gives no dice, so the attack deals no damage"
    if len(blows) > MOST_ATTACKS:
        return f"a routine holds at most {MOST_ATTACKS} attacks"
    if not damage and re.fullmatch("[1-9]-[2-9]", attacks):
        return "it may be a number of attacks, and is taken for damage"
    if unread := _NOT_UNDERSTOOD.search(damage or attacks):
        return f'the "{unread[0]}" in it is not understood'
    return next((each.doubt for each in blows if each.doubt), "")


def _attack_bonus(blows: Sequence[Phrase], book: Book) -> dict[str, object]:
    bonuses = (each.bonus if each.to_hit is None and book.bonuses else each.to_hit for each in blows)
    bonus = next((each for each in bonuses if each is not None), None)
    return {} if bonus is None else {"thac0": book.armor_sum - bonus}


def routine(attacks: str, damage: str, book: Book, rules: RuleSet, actions: int = 0) -> FieldReading:
    """Read the Attacks and Damage fields into a figure's keys. Either may be empty.

    `actions` is how many attacks it makes, in a book that gives that in a field of its own.
    """
    if _HARMLESS.match(damage or attacks):
        return FieldReading({"attacks": [str(NO_HARM)]})
    read, said = _Attacks(rules), f"{attacks}, {damage}".strip(", ")
    damages = _with_shared_rider(read.parse(damage, "damage"))
    other_damages, read.left_over = read.left_over, []
    attacks, read.doubt = _in_one_round(
        re.sub(r"^[- ]+|\b[a-z]+: (?=[0-9]+ (?:x )?[a-z])|^att ", "", attacks), len(damages)
    )
    phrases = read.parse(attacks, "attacks" if damage else "both")
    read.left_over = _other_attacks(read.left_over, other_damages)
    if damages:
        phrases = read.paired(phrases, damages) if phrases else damages
    kept = read.blows(read.spread(phrases))
    blows = [each for each in kept for _ in range(min(each.times, MOST_ATTACKS + 1))]
    if not blows and not damage and not any(is_special(each) or each.rider for each in phrases):
        raise BadInput("it gives no damage, so it fights unarmed")
    if actions > 1 and len(blows) == 1:
        blows, read.guess = blows * actions, "it attacks once for each action die"
    elif actions and blows and len(blows) != actions:
        read.doubt = f"it has {counted(actions, 'action die', 'action dice')} for {counted(len(blows), 'attack')}"
    keys = _attack_bonus(blows, book) | _missile_keys(said, rules)
    keys["attacks"] = [str(each.dice) for each in blows[:MOST_ATTACKS]] or [str(NO_HARM)]
    guess = read.guess or next((each.guess for each in blows if each.guess), "")
    if "weapon" in keys:
        guess = "it holds the weapon from the rules' table, and has these attacks when it puts that away"
    doubt = read.doubt or _doubt(attacks, damage, blows)
    more = bool(re.search("[a-z]{2}", re.sub(r"points?|each", "", said)) or guess or doubt)
    return FieldReading(keys, guess, doubt, more, _mentions(read, blows[:MOST_ATTACKS]))


def is_an_attack(text: str, rules: RuleSet) -> bool:
    """Whether some plain words with no label are an attack and its dice, such as "sword 1d8"."""
    shaped = re.fullmatch(r"(?:[a-z0-9-]+ ){1,4}[0-9]*d[0-9]+(?:[-+][0-9])?", text)
    return bool(shaped) and _Attacks(rules).names_a_blow(text)

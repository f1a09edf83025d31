"""Parses an Attacks or a Damage field into the attacks of its first routine.

    field   := routine ("or" routine)*
    routine := "[" routine "]" | choice (separator choice)*
    choice  := phrase ("or" phrase)*
    phrase  := [count ["x"]] name [bonus] [damage] ["x" count] ["+" rider]
    damage  := dice | range | number | "(" [bonus ","] damage ["+" rider] ")"

A number that finds no place in a phrase becomes its doubt.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from outflank.core.files.creatures.attack_tokens import LIMBS, Token, dice_of, text_of
from outflank.core.model.dice import Dice

NO_HARM = Dice(0, 1)
# Which field is being read. In "attacks" a number is a count, and in "damage" it is points. "both" is an Attacks
# field that has no Damage field beside it.
Role = Literal["attacks", "damage", "both"]

_LIMB = re.compile(rf"(?:{LIMBS}|weapons?)$")
# Words after which dice are what a power does, and not what the blow deals.
_LEADS_AN_EFFECT = re.compile(r"\b(?:saves?|drains?|loses?|for|lasts?|heals?|if|then)\b")
_HARMLESS = re.compile(r"(?:no|0|zero) (?:damage|dmg)\b|(?:none|nil)\b")


@dataclass
class Phrase:
    """One kind of attack, or one kind of damage."""

    text: str
    times: int = 1
    counted: bool = False  # whether it says how many
    name: str = ""
    dice: Dice | None = None
    more_dice: list[Dice] = field(default_factory=list)  # the rest of "(1d4/1d4/1d8)"
    bonus: int | None = None  # after its name, where it may be a weapon's magic
    to_hit: int | None = None  # before its dice, in their bracket
    rider: str = ""
    ranged: bool = False
    guess: str = ""
    doubt: str = ""

    @property
    def stems(self) -> frozenset[str]:
        """The first three letters of each word of its name, so that "hooves" matches "hoof"."""
        words = re.findall("[a-z]{3,}", re.sub(r"\b(?:see \w+|special|per|each|and|for)\b", "", self.name))
        return frozenset(word[:3] for word in words)

    def add_rider(self, text: str) -> None:
        self.rider = " ".join(filter(None, (self.rider, text)))


def _kinds(tokens: Sequence[Token], at: int) -> tuple[str, str]:
    """Return the kinds of the two tokens after one, or "" past the end."""
    first, second, *_ = [each.kind for each in tokens[at + 1 : at + 3]] + ["", ""]
    return first, second


def _take_count(phrase: Phrase, tokens: Sequence[Token], role: Role) -> Sequence[Token]:
    """Read a count from the front of a phrase, if it has one, and return the rest."""
    head, (then, _) = tokens[0], _kinds(tokens, 0)
    before_rider = next((at for at, each in enumerate(tokens) if each.kind == "plus"), len(tokens))
    rolls_later = then in ("word", "times") and any(each.rolls for each in tokens[1:before_rider])
    plural = then == "word" and any(each.word.endswith("s") and each.kind == "word" for each in tokens[1:3])
    each_round = head.kind == "effect" and role != "damage" and re.match(r"[0-9]+ ?(?:/ ?|per |a )r", head.text)
    if each_round or (head.kind == "number" and then != "points" and (role != "damage" or rolls_later)):
        phrase.times = head.number
    elif head.kind == "most":
        phrase.times, phrase.guess = head.number, "the greatest number of attacks is taken"
    elif head.kind in ("dice", "range") and (role == "attacks" or (rolls_later and (plural or then == "times"))):
        dice = dice_of(head.text)
        phrase.times, phrase.guess = max(1, dice.count + dice.plus), "the least number of attacks is taken"
    else:
        return tokens
    phrase.counted = True
    return tokens[2:] if then == "times" else tokens[1:]


def _is_points(tokens: Sequence[Token], at: int) -> bool:
    """Whether a bare number is damage, as in "(1)", "(1hp + poison)" and "1 point"."""
    return tokens[at].kind == "number" and _kinds(tokens, at)[0] in ("", "points", "plus", "and", "slash", "or")


def _take_bracket(phrase: Phrase, inside: Sequence[Token], role: Role) -> None:
    """Read a bracket, which may hold a count, a bonus, a range, the damage and its rider."""
    kinds, said = [each.kind for each in inside], text_of(inside)
    plural_without_a_count = not phrase.counted and (role == "attacks" or phrase.name.endswith("s "))
    if sorted(kinds) == ["number", "times"] or (kinds == ["number"] and plural_without_a_count):
        phrase.times, phrase.counted = inside[kinds.index("number")].number, True
        return
    phrase.ranged |= "distance" in kinds or bool(re.match(r"(?:near|far)\b", said))
    at = next((n for n, each in enumerate(inside) if each.kind in ("dice", "range") or _is_points(inside, n)), None)
    lead = inside[:at]
    if phrase.dice is None and lead and lead[0].kind == "bonus":
        phrase.to_hit, lead = int(lead[0].word), lead[1:]
    lead = [each for each in lead if each.kind != "distance"]
    if phrase.dice is None and (harmless := _HARMLESS.match(said)):
        phrase.dice = NO_HARM
        phrase.add_rider(said[harmless.end() :].strip(" ,;+"))
    elif at is None:
        phrase.add_rider(text_of(lead))
    elif phrase.dice is not None or _LEADS_AN_EFFECT.search(text_of(lead)):
        if kinds == ["dice"] and phrase.dice and not phrase.dice.count:  # the mean, and then the dice: "5 (1d6+2)"
            phrase.dice = dice_of(said)
        restated = kinds in (["dice"], ["range"], ["number"])  # "2-8 (2d4)", or the mean in "1d6 (3)"
        phrase.add_rider("" if restated else said)
    else:
        phrase.dice = dice_of(inside[at].text)
        phrase.add_rider(text_of(lead))
        _take_after_dice(phrase, inside[at + 1 :])


def _take_after_dice(phrase: Phrase, rest: Sequence[Token]) -> None:
    """Read what follows the damage in a bracket: more dice, another choice, or a rider."""
    rest = rest[1:] if rest and rest[0].kind == "points" else rest
    while len(rest) > 1 and rest[0].kind in ("slash", "and") and rest[1].kind in ("dice", "range"):
        if rest[0].kind == "and" and _kinds(rest, 1)[0] == "word":  # "1d6, 1d4 fire"
            break
        phrase.more_dice.append(dice_of(rest[1].text))
        rest = rest[2:]
    if [each.kind for each in rest[:2]] == ["times", "number"] and not phrase.counted:
        phrase.times, rest = rest[1].number, rest[2:]
    if rest and rest[0].kind == "or":
        rider = next((at for at, each in enumerate(rest) if each.kind in ("plus", "and")), len(rest))
        if any(each.rolls for each in rest[:rider]):
            phrase.guess = "the first choice is taken"
        rest = rest[rider:]
    phrase.add_rider(text_of(each for each in rest if each.kind != "distance"))


def phrase_of(tokens: Sequence[Token], role: Role) -> Phrase:
    """Parse one attack, or one damage."""
    phrase = Phrase(text_of(tokens))
    tokens = _take_count(phrase, tokens, role)
    rider: list[Token] | None = None
    for at, token in enumerate(tokens):
        earlier, (then, _) = tokens[at - 1].kind if at else "", _kinds(tokens, at)
        first_dice = phrase.dice is None and not _LEADS_AN_EFFECT.search(text_of(rider or ()))
        if token.kind == "bracket" and (rider is None or (first_dice and token.rolls)):
            _take_bracket(phrase, token.inside, role)
        elif token.kind in ("dice", "range") and first_dice and (rider is None or "weapon" not in phrase.name):
            phrase.dice = dice_of(token.text)
        elif token.kind == "number" and "times" in (earlier, then) and not phrase.counted:
            phrase.times, phrase.counted = token.number, True
        elif rider is not None:
            rider.append(token)
        elif token.kind in ("plus", "effect") or (phrase.dice and re.match("saves?$|if$", token.word)):
            rider = [token]
        elif token.kind == "word":
            phrase.name += f"{token.word} "
        elif token.kind == "bonus" and phrase.bonus is None:
            phrase.bonus = int(token.word)
        elif token.kind == "distance":
            phrase.ranged = True
        elif token.kind == "number" and first_dice and (role == "damage" or then == "points"):
            phrase.dice = dice_of(token.text)
            if then == "word" and tokens[at + 1].word.endswith("s") and _LIMB.match(tokens[at + 1].word):
                phrase.doubt = f'"{phrase.text}" may be a count, and is taken for damage'
        elif token.kind in ("number", "dice", "range", "most"):
            phrase.doubt = f'the "{token.word}" in it is not understood'
    phrase.add_rider(re.sub("^plus ", "", text_of(rider or ())))
    phrase.name = phrase.name.strip()
    phrase.ranged |= bool(re.search(r"\b(?:missile|ranged|thrown|hurled)\b", phrase.name))
    return phrase


def _starts_another(before: Sequence[Token], rest: Sequence[Token], role: Role) -> bool:
    """Whether a new phrase starts here although no comma says so, as in "2 claws (1d4) 1 bite (1d8)"."""
    token, (then, _) = rest[0], _kinds(rest, 0)
    if not before or before[-1].kind in ("plus", "times") or any(each.kind == "plus" for each in before):
        return False
    has_dice = any(each.rolls for each in before[role != "damage" :])
    if token.kind in ("number", "most") and then in ("word", "times"):
        return role != "damage" and before[-1].kind in ("word", "bracket", "dice", "range")
    if token.kind == "word" and has_dice and before[-1].kind == "bracket":
        end = next((at for at, each in enumerate(rest) if each.kind not in ("word", "bonus")), 0)
        return rest[end].kind == "bracket" and rest[end].rolls and not _LEADS_AN_EFFECT.search(text_of(rest[:end]))
    return token.kind in ("dice", "range") and has_dice and not _LEADS_AN_EFFECT.search(text_of(before))


def _separator(before: Sequence[Token], rest: Sequence[Token], role: Role) -> str:
    """Say whether a token parts two attacks ("and"), parts two choices ("or"), or neither ("")."""
    token, (then, after) = rest[0], _kinds(rest, 0)
    names_a_limb = then == "word" and bool(_LIMB.match(rest[1].word))
    if token.kind == "slash" and names_a_limb and role == "damage" and after not in ("dice", "range", "bracket"):
        return ""  # "1d6/bite"
    if token.kind == "slash" and then == "word" and role != "damage" and before and before[0].word == "1":
        return "and" if any(each.rolls for each in before) else "or"  # "1 tusk/bite" is one attack
    if token.kind == "plus" and role != "damage":
        with_dice = then == "word" and after == "bracket" and rest[2].rolls and any(each.rolls for each in before)
        counted = then == "number" and after in ("word", "times") and not _is_a_rider(rest[2].word)
        return "and" if counted or names_a_limb or (with_dice and not _is_a_rider(rest[1].word)) else ""
    if token.kind == "or" and re.search(r"\bsaves?\b", text_of(before[-6:])) and before[-1].kind != "bracket":
        return ""  # "save or die"
    return {"slash": "and", "and": "and", "or": "or"}.get(token.kind, "")


def _is_a_rider(word: str) -> bool:
    return bool(re.match("poison|venom|hugs?$|acid|fire|cold|drain|constrict|paraly|special", word))


def _pieces(tokens: Sequence[Token], role: Role) -> Iterator[tuple[str, list[Token]]]:
    """Cut a field into its phrases, each with the separator before it: "and", "or", or "and or" for ", or"."""
    separator, piece = "and", list[Token]()
    for at, token in enumerate(tokens):
        if found := _separator(piece, tokens[at:], role):
            if piece:
                yield separator, piece
            separator, piece = found if piece or found == separator else "and or", []
        elif _starts_another(piece, tokens[at:], role):
            yield separator, piece
            separator, piece = "and", [token]
        else:
            piece.append(token)
    if piece:
        yield separator, piece


@dataclass
class Routine:
    """A field's first routine, and the other things that it offers."""

    choices: list[list[Phrase]]  # for each attack, the phrases that "or" joins
    others: list[Phrase]


def routine_of(tokens: Sequence[Token], role: Role) -> Routine:
    """Parse a whole field."""
    kinds = [token.kind for token in tokens]
    if kinds[:2] == ["bracket", "or"] or kinds == ["bracket"]:  # "[2 claws, 1 bite] or breath"
        inner = routine_of(tokens[0].inside, role)
        pieces = (piece for _, piece in _pieces(tokens[2:], role))
        grouped = (each[0].inside if each[0].kind == "bracket" else each for each in pieces)
        others = [phrase_of(piece, role) for group in grouped for _, piece in _pieces(group, role)]
        return Routine(inner.choices, inner.others + others)
    if (
        role != "damage"
        and kinds[:1] == ["number"]
        and kinds[-1] == "bracket"
        and text_of(tokens[1:-1]) in ("", "attacks")
    ):
        inner = routine_of(tokens[-1].inside, role)  # "3 (2 claws, bite)"
        if (
            all(each[0].name for each in inner.choices)
            and sum(each[0].times for each in inner.choices) == tokens[0].number
        ):
            return inner
    parts = [(separator, phrase_of(piece, role)) for separator, piece in _pieces(tokens, role)]
    routine = Routine([], [])
    for at, (separator, phrase) in enumerate(parts):
        if separator == "and" or not routine.choices:
            routine.choices.append([phrase])
        elif separator == "and or" or _starts_a_routine(phrase, parts[:at], parts[at + 1 :]):
            routine.choices[-1] += [phrase] * (at == 1)
            routine.others = [each for _, each in parts[at + (at == 1) :]]
            break
        else:
            routine.choices[-1].append(phrase)
    return routine


def is_special(phrase: Phrase) -> bool:
    """Whether a phrase names something that is never a blow, such as a breath or a spell."""
    return bool(
        re.search(
            r"\b(?:breath|gaze|hugs?\b|constrict|spells?\b|special|charm|song\b|shriek|scream|magic$)", phrase.name
        )
    )


def _starts_a_routine(
    phrase: Phrase, earlier: Sequence[tuple[str, Phrase]], later: Sequence[tuple[str, Phrase]]
) -> bool:
    """Whether an "or" starts a whole other routine, or only offers a choice for one attack."""
    following = [each for separator, each in later if separator == "and"]
    if not following or is_special(phrase) or not (phrase.counted or phrase.dice):
        return False
    if any(each.stems & other.stems for each in following for _, other in earlier):
        return True
    if len(earlier) > 1 and phrase.name:
        following[0].doubt = f'"{following[0].text}" is taken to go with either choice'
    return phrase.counted if len(earlier) == 1 else not phrase.name

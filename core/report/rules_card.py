"""What the rules card says after its first page: the packets and settings in force, and whose they are."""

from typing import NamedTuple

from outflank.core.engine.packet import Packet, Rule
from outflank.core.english import listed
from outflank.core.model.house import RuleSet
from outflank.core.report.prose import Passage, typeset
from outflank.core.report.rules import OUR_RULING, chapters
from outflank.core.rules.rulesets import all_rules, rulebook
from outflank.core.rules.sources import ALL_OURS, OURS

DAGGER = "†"


class CardChapter(NamedTuple):
    title: str
    source: str
    rules: list[Passage]


class RulesCard(NamedTuple):
    title: str
    subtitle: str
    settings: list[tuple[str, str]]
    chapters: list[CardChapter]
    credits: list[Passage]


def _passage(packet: Packet, rule: Rule, rulings: bool) -> Passage:
    text = typeset(rule.text) if rule.id in all_rules() else rule.text
    # Under a heading that says whose the packet is, each rule need not say so again.
    ruling = typeset(rule.ruling.removeprefix(ALL_OURS).strip() if packet.source == OURS else rule.ruling)
    if rulings:
        return Passage(f"{rule.title}.", text, f"{OUR_RULING} {ruling}" * bool(ruling))
    return Passage(f"{rule.title}.", text + f"\u00a0{DAGGER}" * bool(ruling))


def rules_card(rules: RuleSet, rulings: bool = True) -> RulesCard:
    """What the card for a rule set says. Without `rulings`, a dagger marks each rule that has one."""
    values, in_force = rulebook(rules).settings, chapters(rules)
    settings = [(each.label, values[each.id] or "none") for packet, _ in in_force for each in packet.settings]
    found = [
        CardChapter(packet.title, typeset(packet.source), [_passage(packet, rule, rulings) for rule in own])
        for packet, own in in_force
    ]
    credits = [
        Passage(f"{source}:", f"{listed([each.title for each in found if each.source == source])}.")
        for source in dict.fromkeys(each.source for each in found)
    ]
    mark = "A ruling is" if rulings else f"{DAGGER} marks a rule that has a ruling, which the program shows. It is"
    credits.append(Passage(aside=f"The wording is ours. {mark} what we decided where the source is silent or unclear."))
    return RulesCard(rules.title, "The rules and settings in full", settings, found, credits)

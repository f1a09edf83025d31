"""The rules in words, for tooltips, `outflank rules` and the reference in the docs."""

from typing import NamedTuple

from outflank.core.engine.packet import Packet, Rule, Rulebook
from outflank.core.model.house import RuleSet
from outflank.core.rules.registry import PACKETS
from outflank.core.rules.rulesets import all_rules, presets, rulebook

OUR_RULING = "Our ruling:"


class Chapter(NamedTuple):
    packet: Packet
    rules: list[Rule]


def chapters(rules: RuleSet | None = None) -> list[Chapter]:
    """The rules in force, packet by packet; with no rule set, all of them."""
    in_force = rulebook(rules).in_force if rules else all_rules()
    found = [Chapter(packet, [rule for rule in packet.rules if rule.id in in_force]) for packet in PACKETS]
    own = [rule for id, rule in in_force.items() if id not in all_rules()]
    found.append(Chapter(Packet("house", "Own modifiers", "The referee"), own))
    return [chapter for chapter in found if chapter.rules]


def rule_named(book: Rulebook, id: str) -> Rule | None:
    """The rule with an id, in force or not, as the log may cite one that has since been switched off."""
    return book.in_force.get(id) or all_rules().get(id)


def reference() -> str:
    """The text of docs/rules.md."""
    lines = [
        "# Rules",
        "",
        "Every rule that Outflank runs, in the words of its tooltips and of `outflank rules`. A rule set is one core,",
        "one turn order and any packets; the grid and the basics always apply. Defence is 19 less descending AC, and",
        "the attack bonus is 19 less THAC0, under every core. `outflank rules --markdown` writes this page.",
        "",
        "| preset | title | parts |",
        "|---|---|---|",
    ]
    for name, rules in presets().items():
        parts = ", ".join(chapter.packet.id for chapter in chapters(rules) if chapter.packet.role != "always")
        lines.append(f"| `{name}` | {rules.title} | {parts} |")
    for packet, own in chapters():
        needs = f" Needs the {packet.needs} core." if packet.needs else ""
        switches = " Each rule can be switched alone." if packet.switches else ""
        lines += ["", f"## {packet.title} (`{packet.id}`)", "", f"Source: {packet.source}.{needs}{switches}", ""]
        lines += ["| id | rule | our ruling |", "|---|---|---|"]
        lines += [f"| `{rule.id}` | **{rule.title}.** {rule.text} | {rule.ruling} |" for rule in own]
        if packet.settings:
            lines += ["", "| setting | meaning | values, default first |", "|---|---|---|"]
        for setting in packet.settings:
            values = ", ".join(f"`{choice}`" for choice in setting.choices) + (", or others" if setting.read else "")
            lines.append(f"| `{setting.id}` | {setting.label} | {values} |")
    return "\n".join(lines) + "\n"

"""The Bots menu."""

from outflank.gui.window.actions.command import Command, Menu

MENU: Menu = [
    Command("suggest", "&Suggest", "S", lambda w: w.solo.bar.suggest(), tip="The bot's best three for this figure"),
    None,
    Command("bot-step", "Play one s&tep", ".", lambda w: w.solo.step()),
    Command("bot-side", "Play this si&de", "P", lambda w: w.solo.play_side(), tip="A bot plays this side's turn"),
    Command("bot-round", "Play the &round", "Shift+P", lambda w: w.solo.play_round()),
    Command(
        "bot-end",
        "Play to the &end",
        "Ctrl+Shift+P",
        lambda w: w.solo.play_to_the_end(),
        tip="Bots fight it to the end",
    ),
    Command("bot-stop", "Sto&p the bots", "X", lambda w: w.solo.stop()),
]

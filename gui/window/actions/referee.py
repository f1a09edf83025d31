"""The Referee menu."""

from outflank.gui.window.actions.command import Command, Menu

MENU: Menu = [
    Command("real-dice", "Real &dice for the figure, on or off", "D", lambda w: w.referee.rulings.real_dice(False)),
    Command("side-dice", "Real dice for its &side, on or off", "Shift+D", lambda w: w.referee.rulings.real_dice(True)),
    None,
    Command("put", "&Put it anywhere", "Shift+W", lambda w: w.referee.hands.carry(freely=True), tip="Or Ctrl+drag it"),
    Command("hit-points", "&Hit points…", "H", lambda w: w.referee.rulings.hit_points()),
    Command("conditions", "&Conditions…", "C", lambda w: w.referee.rulings.conditions()),
    Command("hide", "H&ide or show", "I", lambda w: w.referee.rulings.hide()),
    Command("reinforce", "Rein&forcements…", "", lambda w: w.commands["bestiary"].trigger()),
    None,
    Command("allow", "&Allow the refused action", "Y", lambda w: w.referee.rulings.allow()),
    Command("change-roll", "Force a res&ult, or reroll…", "U", lambda w: w.referee.rulings.change_roll()),
    Command("reroll", "&Reroll", "Shift+R", lambda w: w.referee.rulings.reroll()),
    Command("declare", "&End the fight…", "", lambda w: w.referee.rulings.declare()),
    None,
    Command("note", "Jot a &note…", "J", lambda w: w.referee.rulings.note()),
    Command("ruler", "Ru&ler", "M", lambda w: w.referee.toggle_ruler(), "ruler", "Measure distance and sight", False),
]

"""The Play menu."""

from outflank.gui.actions.command import Command, Menu

MENU: Menu = [
    Command("set-up", "&Set up", "F5", lambda w: w.switch_mode(False), tip="Place and edit anyone", ticked=True),
    Command("fight", "&Fight", "F6", lambda w: w.switch_mode(True), tip="Play by rounds and turns", ticked=False),
    None,
    Command("roll", "&Roll, or say yes", "Return; Enter", lambda w: w.board.go_ahead() or w.go_ahead()),
    Command("no", "Say n&o", "N", lambda w: w.prompt.decline()),
    Command("back", "&Let go of the aim or the selection", "Esc", lambda w: w.board.step_back()),
    Command("next", "&Next figure", "Tab", lambda w: w.select_next()),
    Command("end-turn", "&End turn", "Space", lambda w: w.solo.end_turn()),
    None,
    Command("replay", "Re&play from here, or pause", "R", lambda w: w.replay.toggle()),
    Command(
        "again",
        "Start &again",
        "",
        lambda w: w.controller.attempt(w.controller.game.start_again),
        tip="Put everything back as it was before the fight",
    ),
]

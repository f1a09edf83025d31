"""The Play menu."""

from outflank.gui.window.actions.command import Command, Menu

MENU: Menu = [
    Command("set-up", "&Set up", "F5", lambda w: w.switch_mode(False), tip="Place and edit anyone", ticked=True),
    Command("fight", "&Fight", "F6", lambda w: w.switch_mode(True), tip="Play by rounds and turns", ticked=False),
    None,
    Command("roll", "&Roll, or say yes", "Return; Enter", lambda w: None if w.board.go_ahead() else w.go_ahead()),
    Command("no", "Say n&o", "N", lambda w: w.prompt.decline()),
    Command("always", "Say yes, and always", "Shift+Return; Shift+Enter", lambda w: w.prompt.answer_always(True)),
    Command("never", "Say no, and al&ways", "Shift+N", lambda w: w.prompt.answer_always(False)),
    Command("back", "&Let go of the aim or the selection", "Esc", lambda w: w.board.step_back()),
    None,
    Command("next", "&Next figure", "Tab", lambda w: w.select_next()),
    Command("previous", "Pre&vious figure", "Shift+Tab", lambda w: w.referee.hands.select(-1)),
    Command("anyone", "Next figure of an&y side", "Ctrl+Tab", lambda w: w.referee.hands.select(1, anyone=True)),
    Command("target", "Next &target", "T", lambda w: w.referee.hands.target(1)),
    Command("target-back", "Previous target", "Shift+T", lambda w: w.referee.hands.target(-1)),
    Command("option", "Next option on the &card", "V", lambda w: w.controller.option_next(1)),
    Command("walk", "&Move with the arrows", "W", lambda w: w.referee.hands.carry(freely=False)),
    Command("throw", "T&hrow oil", "O", lambda w: w.referee.hands.throw()),
    Command("deeds", "L&ist what it can do", "L", lambda w: w.referee.hands.list_deeds()),
    None,
    Command(
        "group",
        "&Group turn",
        "G",
        lambda w: w.referee.group.begin(),
        tip="A bot proposes this side’s whole turn, for you to change and resolve at once",
    ),
    Command(
        "end-turn",
        "&End turn",
        "Space",
        lambda w: w.solo.end_turn(),
        tip="End the turn. If it was not used, also any after it that offer only a stance or holding",
    ),
    Command("end-one", "End &just this turn", "Shift+Space", lambda w: w.solo.end_turn(and_idle=False)),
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

"""The Lab menu."""

from outflank.gui.window.actions.command import Command, Menu

MENU: Menu = [
    Command("lab", "&Lab", "Ctrl+L", lambda w: w.lab.toggle(), "flask-outline", "How deadly is this encounter?", False),
    Command("lab-compare", "&Compare variants", "", lambda w: w.lab.open("Compare")),
    Command("lab-matters", "&What matters here", "", lambda w: w.lab.open("What matters")),
    Command("lab-balance", "&Balance", "", lambda w: w.lab.open("Balance")),
    None,
    Command(
        "forecast",
        "Chance of winning on the &timeline",
        "",
        lambda w: w.lab.show_chances(),
        "chart-line",
        "Each side's chance of winning, along the timeline",
        False,
    ),
]

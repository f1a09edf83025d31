"""The Figures menu."""

from outflank.gui.window.actions.command import Command, Menu

MENU: Menu = [
    Command(
        "bestiary",
        "&Bestiary…",
        "B",
        lambda w: w.muster.open_bestiary(),
        "book-open-variant",
        "Add monsters and quick characters",
    ),
    Command(
        "party",
        "&Party…",
        "",
        lambda w: w.muster.open_party(),
        "account-group",
        "The saved party: its marching order, rest and repair",
    ),
    Command("place-party", "P&lace the party", "Ctrl+B", lambda w: w.muster.place_party()),
    Command(
        "unplanned",
        "&Unplanned fight",
        "Ctrl+Shift+B",
        lambda w: w.muster.unplanned_fight(),
        tip="The saved party on open ground, and whatever it has met",
    ),
    None,
    Command("select-all", "&Select everyone", "Ctrl+A", lambda w: w.muster.selection.select_where(lambda _: True)),
]

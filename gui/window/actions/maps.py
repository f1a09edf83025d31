"""The Map menu."""

from outflank.gui.window.actions.command import Command, Menu

MENU: Menu = [
    Command("draw", "&Draw the map", "Ctrl+M", lambda w: w.maps.toggle_drawing(), "draw", ticked=False),
    Command(
        "import-map",
        "&Import a map…",
        "",
        lambda w: w.maps.import_map(),
        tip="Universal VTT, One Page Dungeon, donjon, or any PNG, JPEG or WebP",
    ),
    None,
    Command("line-up", "&Line up the grid", "", lambda w: w.maps.line_up(), tip="Fit the grid to the map’s image"),
    Command(
        "ten-feet",
        "Take the squares as &10 ft",
        "",
        lambda w: w.maps.double(),
        tip="For a map drawn at 10 ft a square: each becomes four of 5 ft",
    ),
    Command("no-image", "&Remove the image", "", lambda w: w.maps.remove_image()),
    Command("clear-map", "&Clear the map", "", lambda w: w.maps.clear(), tip="Start again with a bare floor"),
    None,
    Command("goals", "&Victory conditions…", "", lambda w: w.maps.edit_goals()),
]

"""The File menu."""

from outflank.gui.window.actions.command import Command, Menu

MENU: Menu = [
    Command("new", "&New…", "Ctrl+N", lambda w: w.editors.new_encounter()),
    Command(
        "scenarios",
        "S&cenarios…",
        "Ctrl+G",
        lambda w: w.editors.gallery(),
        "view-grid-outline",
        "Pick a fight and a side",
    ),
    Command("open", "&Open…", "Ctrl+O", lambda w: w.documents.open()),
    None,
    Command("save", "&Save", "Ctrl+S", lambda w: w.documents.save(), "content-save-outline"),
    Command("save-as", "Save &as…", "Ctrl+Shift+S", lambda w: w.documents.save_as()),
    Command("export", "&Export as an encounter file…", "", lambda w: w.documents.export()),
    None,
    Command("print", "&Print…", "Ctrl+P", lambda w: w.editors.print_summary(), "printer-outline", "Print the summary"),
    None,
    Command("quit", "&Quit", "Ctrl+Q", lambda w: w.close()),
]

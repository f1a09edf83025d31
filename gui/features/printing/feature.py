"""The Print command. The sheets are imported only when it is used."""

from outflank.gui.session.commands import Command, Menu
from outflank.gui.shell import Feature, Shell


class PrintingFeature(Feature):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        command = Command("print", "&Print…", "Ctrl+P", self.open_dialog, "printer-outline", "Print this encounter")
        shell.commands.add(Menu.FILE, 30, command)
        shell.events.report_wanted.connect(self.open_dialog)

    def open_dialog(self, fight: int | None = None) -> None:
        """Open the dialog, on the report of a fight if its number is given."""
        from outflank.gui.features.printing.dialog import PrintDialog

        self._shell.editors.show(PrintDialog(self._shell.window, self._controller, fight))

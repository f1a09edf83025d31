"""The Help menu: the manual, the sheet of keys and the About box."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from outflank.gui.session.commands import Command, Menu
from outflank.gui.shell import Feature, Shell

if TYPE_CHECKING:
    from outflank.gui.features.help.viewer import HelpWindow


class HelpFeature(Feature):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        add = partial(shell.commands.add, in_fog="allowed")
        add(
            Menu.HELP,
            10,
            Command("guide", "Referee’s &guide", "F1", partial(self.open, "guide.md")),
            Command("all-rules", "The &rules", "Shift+F1", partial(self.open, "rules.md")),
            Command("search-help", "&Search the help…", "Ctrl+F", self.search),
            Command("help-keys", "&Keys…", "", self.show_keys),
        )
        add(Menu.HELP, 20, Command("about", "&About Outflank", "", self.about))
        add(Menu.VIEW, 40, Command("keys", "&Keys…", "?", self.show_keys))

    @cached_property
    def viewer(self) -> "HelpWindow":
        from outflank.gui.features.help.viewer import HelpWindow

        return HelpWindow(self._shell.window)

    def open(self, link: str) -> None:
        """Show the manual at a link as the docs write it, such as "rules.md#oil"."""
        self.viewer.bring_up()
        self.viewer.go_to(link)

    def search(self) -> None:
        self.viewer.bring_up()
        self.viewer.begin_search()

    def show_keys(self) -> None:
        from outflank.gui.features.help.key_sheet import KeySheet

        window = self._shell.window
        sheet = window.findChild(KeySheet) or KeySheet(window, self._shell.commands.menus.values())
        sheet.show()
        sheet.activateWindow()

    def about(self) -> None:
        from outflank.gui.features.help.about import About

        about = self._shell.window.findChild(About) or About(self._shell.window, lambda: self.open("credits.md"))
        about.show()
        about.activateWindow()

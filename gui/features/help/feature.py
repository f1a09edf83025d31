"""The Help menu: the manual, finding a command and the About box."""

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
        )
        add(Menu.HELP, 20, Command("about", "&About Outflank", "", self.about))
        tip = "Every command and its key, by name"
        add(Menu.HELP, 1, Command("find", "&Find a command…", "Ctrl+K; ?", self.find_command, "magnify", tip))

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

    def find_command(self) -> None:
        from outflank.gui.features.help.finder import CommandFinder

        window = self._shell.window
        finder = window.findChild(CommandFinder) or CommandFinder(window, self._shell.commands)
        finder.move(window.geometry().center() - finder.rect().center())
        finder.show()

    def about(self) -> None:
        from outflank.gui.features.help.about import About

        about = self._shell.window.findChild(About) or About(self._shell.window, lambda: self.open("credits.md"))
        about.show()
        about.activateWindow()

"""The commands that set the bots playing, ask for their advice, and end a turn."""

from functools import cached_property

from outflank.gui.features.bots.bot_button import BotButton
from outflank.gui.features.bots.runner import BotRunner
from outflank.gui.features.bots.suggestions import Suggestions
from outflank.gui.session.commands import Command, Menu
from outflank.gui.shell import Feature, Shell


class BotsFeature(Feature):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.runner = BotRunner(shell.board, shell.controller)
        shell.events.closed.connect(shell.controller.halted)
        self._add_commands()
        self.button = BotButton(shell.controller, shell.commands)
        shell.top_tools.addWidget(self.button)

    @cached_property
    def suggestions(self) -> Suggestions:
        suggestions = Suggestions(self._controller)
        self._shell.under_board.add(suggestions)
        return suggestions

    def _add_commands(self) -> None:
        add, runner, controller = self._shell.commands.add, self.runner, self._controller
        add(
            Menu.PLAY,
            40,
            Command(
                "suggest",
                "Suggest a &move",
                "S",
                lambda: self.suggestions.suggest(),
                tip="The bot's best three for this figure",
            ),
            in_fog="with numbers",
        )
        add(
            Menu.PLAY,
            41,
            Command("bot-step", "Let a bot take one step", ".", runner.step, rare=True),
            Command("bot-side", "Let a &bot take this turn", "P", runner.play_side, tip="A bot plays this side's turn"),
            Command("bot-round", "Let bots play the roun&d", "Shift+P", runner.play_round),
            Command(
                "bot-end",
                "Let bots f&inish the fight",
                "Ctrl+Shift+P",
                runner.play_to_the_end,
                tip="Bots fight it to the end",
            ),
            Command("bot-stop", "Sto&p the bots", "X", runner.stop, enabled=lambda: controller.bots_playing, rare=True),
            in_fog="allowed",
        )
        # These are the runner's, because bots that share the turn play before it ends.
        add(
            Menu.PLAY,
            30,
            Command(
                "end-turn",
                "&End turn",
                "Space",
                runner.end_turn,
                tip="End the turn. If it was not used, also any after it that offer only a stance or holding",
                enabled=lambda: controller.battle.turn is not None,
            ),
            Command(
                "end-one", "End &just this turn", "Shift+Space", lambda: runner.end_turn(and_idle=False), rare=True
            ),
            in_fog="allowed",
        )

"""The bar over the board during a job: what to do next, and the ways home."""

from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QObject

from outflank.core.campaign import autoplay, field
from outflank.core.campaign.record import Campaign
from outflank.core.play.game.game import Game
from outflank.core.play.jobs.job import Job
from outflank.gui.base.waiting import Cancelled, wait_for
from outflank.gui.base.words import confirmed
from outflank.gui.features.campaign.deploy_tool import DeployTool
from outflank.gui.features.campaign.store import CampaignStore
from outflank.gui.shell import Shell
from outflank.gui.widgets.buttons import button
from outflank.gui.widgets.notice_bar import NoticeBar

Buttons = dict[str, Callable[[], object]]
BOTS_AT_WORK = "The bots are playing the job"
_MAIN = ("Go on exploring", "Go home", "Back to the campaign")
_ENDINGS = {"won": "The job is done.", "retreated": "The company has got away.", "lost": "The job is lost."}
_TIPS = {
    "Sound the retreat": "Give up the job. Whoever ends a move on the marked squares gets home, and the rest do not",
    "Leave it to the bots": "They play the rest of the job at once, and retreat if it goes badly",
    "Give up the job": "Go home without the reward",
}


class JobBar(QObject):
    def __init__(self, shell: Shell, store: CampaignStore, show_pages: Callable[[], object]) -> None:
        super().__init__(shell.window)
        self._shell, self._controller, self._store, self._show_pages = shell, shell.controller, store, show_pages
        self.notice = NoticeBar(shell.over_board, "The job", quiet=True)
        self._trouble = NoticeBar(shell.over_board, "The campaign’s record")
        self._shown: object = None
        self._tool: DeployTool | None = None
        for signal in (self._controller.changed, store.changed):
            signal.connect(self.refresh)
        store.journal_trouble.connect(self._show_trouble)

    def _show_trouble(self, cause: str) -> None:
        text = f"This job’s steps are not being saved, and that is tried again at each one. {cause}."
        self._trouble.say(text) if cause else self._trouble.hide()

    def refresh(self) -> None:
        controller, campaign = self._controller, self._store.campaign
        job = campaign.job if campaign and controller.game is self._store.game else None
        self._deploy(job if job and field.is_deploying(controller.battle) else None)
        if campaign and job:
            self._store.note_step()
            text, buttons = self._offer(campaign, job, controller.game)
        elif controller.on_a_job and not controller.sample_fight:
            text, buttons = "Nothing more that is played here counts.", {"Back to the campaign": self._show_pages}
        else:
            text, buttons = "", {}
        if (shown := (controller.game, text, list(buttons))) != self._shown:
            self._shown = shown
            made = (button(name, pressed, _TIPS.get(name, ""), name in _MAIN) for name, pressed in buttons.items())
            self.notice.say(text, *made) if text else self.notice.hide()

    def _deploy(self, job: Job | None) -> None:
        if self._tool and (job is None or job is not self._tool.job):
            self._shell.board.remove_tool(self._tool)
            self._tool = None
        if job and not self._tool:
            self._tool = DeployTool(self._shell, job)
            self._shell.board.add_tool(self._tool)

    def _offer(self, campaign: Campaign, job: Job, game: Game) -> tuple[str, Buttons]:
        def doing(step: Callable[[], object]) -> Callable[[], object]:
            return lambda: self._controller.attempt(step)

        battle, bots = game.battle, {"Leave it to the bots": doing(self._autoplay)}
        if game.iron and game.can_redo:
            return "This is the past. Go to the end of the timeline to play on.", {
                "Redo": doing(lambda: game.go_to(len(game.moments)))
            }
        if result := field.result_of(job, battle):
            return _ENDINGS[result], {"Go home": self._go_home}
        if field.is_retreating(battle):
            return "Retreat! Whoever ends a move on the marked squares gets home.", bots
        if game.fight_on:
            return job.objective, {"Sound the retreat": doing(lambda: self._retreat(job, game))} | bots
        ways: Buttons = bots | {"Give up the job": self._give_up}
        if field.is_deploying(battle):
            return battle.hint or job.objective, ways
        if taken := field.to_pick_up(campaign, job, battle):
            worth, weight = (sum(getattr(job.loot[place], what) for place in taken) for what in ("gold", "weight"))
            text = f"Loot: {worth:,} gp, weighing {weight:,} cn. If they must run, they keep only what they carry."
            ways = {"Pick it up": doing(lambda: field.pick_up(campaign, job, game))} | ways
        else:
            text = job.objective
        return text, ({"Go on exploring": self._shell.commands["explore"].trigger} if battle.over else {}) | ways

    def _retreat(self, job: Job, game: Game) -> None:
        field.sound_retreat(job, game)
        self._shell.board.fit()  # the way out may be far from the fight

    def _autoplay(self) -> None:
        assert self._store.campaign
        self._controller.halted.emit()  # so that no bot is left in the middle of a thought
        with suppress(Cancelled):
            wait_for(self._shell.window, BOTS_AT_WORK, autoplay.playing(self._store.campaign, self._controller.game))

    def _give_up(self) -> None:
        question = "The company goes home with no reward, and with only the loot that it has won so far."
        if (campaign := self._store.campaign) and campaign.job and campaign.job.order.last:
            question = f"That ends the campaign, and leaves {campaign.town} to {campaign.villain}."
        if confirmed(self._shell.window, "Give up the job?", question):
            self._go_home()

    def _go_home(self) -> None:
        self._store.settle(self._controller.game)

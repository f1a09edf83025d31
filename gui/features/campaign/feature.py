"""The Campaign command. All the rest is imported when it is first used."""

from functools import cached_property
from typing import TYPE_CHECKING

from outflank.gui.session.commands import Command, Menu
from outflank.gui.shell import Feature, Shell

if TYPE_CHECKING:
    from outflank.gui.features.campaign.dialog import CampaignDialog


class CampaignFeature(Feature):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        tip = "Lead a company through ten jobs, alone against the bots"
        campaign = Command("campaign", "Ca&mpaign…", "Ctrl+Shift+G", lambda: self.dialog.enter(), "flag-variant", tip)
        carry_on = Command("carry-on", "Carry on with the last campaign", "", lambda: self.dialog.carry_on(), rare=True)
        shell.commands.add(Menu.FILE, 10, campaign, carry_on, in_fog="allowed")

    @cached_property
    def dialog(self) -> "CampaignDialog":
        from outflank.gui.features.campaign.dialog import CampaignDialog

        return CampaignDialog(self._shell)

"""A seeded campaign of two short jobs, kept in the window's own stores, whose company is also saved as the party.

As a program, it plays one and says what it does, for a test to kill: long_campaign.py SEED FOLDER STALL
"""

import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication, QWidget

from helpers import long_game, steward
from outflank.core.campaign import field, homecoming, offers
from outflank.core.files.party import party_bytes, read_party
from outflank.core.play.game.bot_player import BotPlayer
from outflank.core.play.party.members import Party
from outflank.core.play.setup.formation import PARTY
from outflank.gui.base import user_data
from outflank.gui.features.campaign.store import CampaignStore
from outflank.gui.session.user_file import UserFile

STEPS = 24  # it has at least so many


class Stores:
    def __init__(self, window):
        self.campaigns = CampaignStore(window)
        self.party = UserFile(window, "party.toml", read_party, party_bytes, Party())

    def whole(self):
        """All that must survive."""
        campaign = self.campaigns.campaign
        game = campaign and campaign.job and long_game.whole(self.campaigns.job_game())
        return campaign, game, self.party.latest()

    def _job(self):
        store = self.campaigns
        job, game = store.campaign.job, store.job_game()
        field.begin(job, game)
        for _ in range(8):
            yield store.note_step()
            BotPlayer(game).step(lambda _: True)
        if game.fight_on:
            game.declare(PARTY)
        yield store.note_step()
        yield store.settle(game)

    def playing(self, seed):
        """Yields after each step, which changes one file at most."""
        store = self.campaigns
        yield store.create(steward.founded(seed=seed))
        for _ in range(2):
            for campaign in steward.in_town(store.campaign):
                yield store.apply(lambda _, campaign=campaign: campaign)
            order = next(each for each in offers.orders(store.campaign) if each.kind != "delve")
            job = steward.with_tactics(steward.on_offer(store.campaign, order), "plain")
            yield store.apply(lambda campaign, job=job: offers.take(campaign, job))
            yield from self._job()
            yield store.apply(homecoming.come_home)
            yield self.party.store(store.campaign.party)


def main(seed, folder, stall):
    _app = QApplication([])
    user_data.folder = lambda: folder
    long_game.stall_at(stall)
    stores = Stores(QWidget())
    long_game.say("begun", 1)
    for step, _ in enumerate(stores.playing(seed), 1):
        if step % 3 == 0:
            stores.campaigns.wait()
            long_game.say("safe", step)
        long_game.say("begun", step + 1)
    long_game.say("stalled")


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))

"""The switch for every cache that holds a rule's answer or a bot's, so that any result can be checked without them."""

import os
from typing import Final


class Caches:
    """Holds whether the caches are on.

    With `on` false, each scene is built afresh and every rule is asked every time. Play is the same, but slow.
    """

    def __init__(self) -> None:
        self.on = os.environ.get("OUTFLANK_CACHES") != "off"


CACHES: Final = Caches()

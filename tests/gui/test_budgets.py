"""How many actions each common task takes, counted from the input events themselves."""

from referee import CTRL
from support import battle, man, monster


def test_the_count_is_of_clicks_drags_keys_and_typed_numbers(sit):
    at = sit(battle(man("Ada", (5, 5)), monster("Orc", (6, 5))))
    deeds = [
        (1, lambda: at.click("Ada")),
        (1, lambda: at.drag("Ada", (5, 6))),
        (1, lambda: at.wheel("Ada", 1)),
        (1, lambda: at.key("Z", CTRL)),
        (2, lambda: [at.key("Tab"), at.key("Tab")]),
        (2, lambda: [at.type(18), at.type(3)]),
        (3, lambda: at.pick("Ada", "Face", "S")),
        (1, lambda: at.press("Fight")),
        (0, lambda: at.point("Orc")),
    ]
    for actions, deed in deeds:
        at.actions = 0
        deed()
        assert at.actions == actions

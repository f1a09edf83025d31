"""A plain image as a map."""

from outflank.core.board.map import Backdrop, Map
from outflank.core.files.images import checked_picture, image_size
from outflank.core.files.maps.found import FoundMap
from outflank.core.model.battle import Picture

KIND = "image"
FIRST_GUESS = 30  # squares along the longer side


def image_map(picture: Picture, width: int, height: int) -> FoundMap:
    """Make a map of an image of that many pixels, before its grid is known."""
    across, down = (FIRST_GUESS * side / max(width, height) for side in (width, height))
    plan = Map(max(1, round(across)), max(1, round(down)), backdrop=Backdrop(picture.name, (0, 0, across, down)))
    warning = f"An image has no walls or scale. Until its grid is lined up, its longer side is {FIRST_GUESS} squares."
    return FoundMap(KIND, plan, picture, (warning,))


def read_image(data: bytes) -> FoundMap:
    return image_map(checked_picture(data), *image_size(data))

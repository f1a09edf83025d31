"""Writing TOML the way a person would lay it out."""

import re
from typing import Any


def toml_text(keys: dict[str, Any]) -> str:
    """Write keys as TOML. Tables at the top get headers; anything deeper stays on its key's line."""
    import tomlkit  # only when writing, as it is slow to load

    def inline(value: Any) -> Any:
        if isinstance(value, dict):
            table = tomlkit.inline_table()
            table.update({key: inline(each) for key, each in value.items()})
            return table
        if isinstance(value, list | tuple):
            array = tomlkit.array()
            array.extend(inline(each) for each in value)
            return array.multiline(len(value) > 3 and isinstance(value[0], list | tuple | dict))
        return int(value) if isinstance(value, float) and value.is_integer() else value

    def headed(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: inline(each) for key, each in value.items()}
        if isinstance(value, list) and value and isinstance(value[0], dict):
            return [headed(each) for each in value]
        return inline(value)

    text = tomlkit.dumps({key: headed(value) for key, value in keys.items() if value != []})
    # tomlkit writes an escape character as \e, which TOML 1.0 readers refuse.
    return re.sub(r"\\.", lambda escape: r"\u001b" if escape[0] == r"\e" else escape[0], text)

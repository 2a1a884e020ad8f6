"""What a puzzle shows, and its exact description.

A scene is text, an icon's name in brackets, a list of scenes in a row, or {arrangement: parts}.
"""

from collections.abc import Iterator
from typing import Any

Scene = str | list[Any] | dict[str, Any]

ICONS = {  # all in DejaVu Sans
    "anchor": "⚓", "cat's face": "🐱", "chess king": "♚", "chess knight": "♞",
    "chess queen": "♛", "cloud": "☁", "cow's face": "🐮", "crescent moon": "☾",
    "crossed swords": "⚔", "cup": "☕", "envelope": "✉", "flag": "⚑", "flower": "✿",
    "heart": "♥", "monkey's face": "🐵", "mouse's face": "🐭", "musical note": "♪",
    "pair of scissors": "✂", "peace sign": "☮", "plane": "✈", "snowflake": "❄",
    "square box": "☐", "star": "★", "sun": "☀", "telephone": "☎", "tick": "✔",
}  # fmt: skip
COLOURS = {
    "blue": "#1552D6", "brown": "#7B4A1E", "gold": "#D9A400", "green": "#15922E",
    "pink": "#F56FB4", "red": "#DC1414",
}  # fmt: skip
DESCRIPTIONS = {
    **{colour: "{0} in " + colour for colour in COLOURS},
    "huge": "{0} in huge letters",
    "tiny": "{0} in tiny letters",
    "heavy": "{0} in very thick, heavy type",
    "pale": "{0} in grey so pale that it can hardly be seen",
    "outlined": "{0} in outlined letters that are empty inside",
    "tall": "{0} in letters stretched to a great height",
    "wide": "{0} in letters stretched sideways",
    "growing": "{0}, each letter larger than the one before",
    "shrinking": "{0}, each letter smaller than the one before",
    "downwards": "{0} written vertically, from top to bottom",
    "upwards": "{0} written vertically, from bottom to top",
    "rising": "{0}, each letter higher than the one before",
    "falling": "{0}, each letter lower than the one before",
    "wavy": "{0} with its letters along a line that goes up and down",
    "looped": "{0} with its letters bent round into a ring",
    "flipped": "{0} turned through 180 degrees",
    "mirrored": "{0} flipped from left to right",
    "tilted": "{0} standing on end and tilted to one side",
    "struck": "{0} crossed out in red",
    "cracked": "{0} with a jagged crack through the middle",
    "sliced": "{0} cut lengthwise, with the halves pulled apart",
    "boxed": "{0} inside a square",
    "lined": "{0} with one horizontal line above it and another below it",
    "top": "{0} at the upper edge of an empty frame",
    "bottom": "{0} at the lower edge of an empty frame",
    "left": "{0} at the left edge of an empty frame",
    "corner": "{0} where the lower and right edges of an empty frame meet",
    "crossed": "{0} written twice, across and down, sharing its middle letter",
    "over": "{0} above a horizontal line, with {1} below the line",
    "on": "{0} directly above {1}",
    "within": "{0}, with the letters of {1} divided to its left and right",
    "around": "four copies of {0}, above, below, left and right of {1}",
    "copies": "{1} copies of {0}",
    "pointed": "a column of {1} copies of {0}, with an arrow pointing at copy number {2}",
    "gap": "a column of {1} places filled with {0}, except that place {2} is an empty outline",
}
_COUNTED = ("copies", "pointed", "gap")  # their parts after the first are numbers


def icon_name(text: str) -> str | None:
    return text[1:-1] if text.startswith("(") else None


def unpack(scene: dict[str, Any]) -> tuple[str, list[Any], list[int]]:
    """An arrangement's name, the scenes in it, and its numbers."""
    ((name, value),) = scene.items()
    parts = value if "{1}" in DESCRIPTIONS[name] else [value]
    return (name, parts[:1], [int(n) for n in parts[1:]]) if name in _COUNTED else (name, parts, [])


def leaves(scene: Scene) -> Iterator[str]:
    if isinstance(scene, str):
        yield scene
    else:
        for part in scene if isinstance(scene, list) else unpack(scene)[1]:
            yield from leaves(part)


def caption(scene: Scene) -> str:
    text = _describe(scene)
    return f"{text[0].upper()}{text[1:]}."


def _describe(scene: Scene) -> str:
    if isinstance(scene, list):
        return "from left to right: " + "; then ".join(map(_describe, scene))
    if isinstance(scene, dict):
        name, parts, numbers = unpack(scene)
        return DESCRIPTIONS[name].format(*map(_describe, parts), *numbers)
    if icon := icon_name(scene):
        article = "" if icon.endswith("swords") else "an " if icon[0] in "aeiou" else "a "
        return f"a picture of {article}{icon}"
    if len(scene) > 1:
        return f'the text "{scene}"'
    return f'the {"letter" if scene.isascii() and scene.isalpha() else "symbol"} "{scene}"'

"""The paper's "others": prices, weights, rulers and clocks."""

from helpers.authoring.generators.maths.family import Family, Words, each, read_off
from helpers.authoring.generators.maths.figure_scene import Scene, arc, around

CLOCK = "A clock shows {minute} minutes past {hour}."


def _price_tags(scene: Scene, **prices: int) -> None:
    for at, (thing, price) in enumerate(prices.items()):
        y = 106 + 150 * at
        scene.shape([(30, y), (85, y - 55), (480, y - 55), (480, y + 55), (85, y + 55)])
        scene.circle((72, y), 8)
        scene.label((280, y), f"{thing} ${price}", 54)


def _weights(scene: Scene, **weights: int) -> None:
    for x, (colour, weight) in zip((92, 256, 420), weights.items(), strict=True):
        outline = [(x - 45, 180), (x + 45, 180), (x + 70, 300), (x - 70, 300)]
        scene.shape(outline, colour, filled=True)
        scene.line(*arc((x, 180), 26, 0, 180), colour=colour, width=6)
        scene.label((x, 350), f"{weight} kg", 44, colour)


def _ruler(scene: Scene, start: int, end: int) -> None:
    scene.box((20, 260), 472, 100)
    for mark in range(11):
        scene.line((42 + 42 * mark, 260), (42 + 42 * mark, 288), width=3)
        scene.label((42 + 42 * mark, 315), mark, 28)
    scene.box((42 + 42 * start, 212), 42 * (end - start), 40, "red", filled=True)


def _clock(scene: Scene, hour: int, minute: int) -> None:
    centre = (256, 256)
    scene.circle(centre, 225)
    for number in range(1, 13):
        angle = 90 - 30 * number
        scene.line(around(centre, 210, angle), around(centre, 225, angle), width=3)
        scene.label(around(centre, 180, angle), number, 38)
    scene.line(centre, around(centre, 95, 90 - 30 * hour - minute / 2), width=11)
    scene.line(centre, around(centre, 150, 90 - 6 * minute), width=5)
    scene.dot(centre)


def _hands_apart(hour: int, minute: int, wait: int, speed: int) -> int:
    apart = 11 * (60 * hour + minute + wait * speed) // 2 % 360
    return min(apart, 360 - apart)


FAMILIES = (
    read_off(
        "price-tag",
        Words(
            "A book costs {book} dollars, a shirt {shirt}, a ticket {ticket}.",
            "We are buying the {thing}.",
            "How many dollars does it cost?",
            "The tag of the {thing} says {answer}.",
        ),
        _price_tags,
        values=(7, 9, 12, 18, 21, 25, 34, 48),
        thing="book shirt ticket",
    ),
    read_off(
        "read-weight",
        Words(
            "The red weight is {red} kilograms, the blue {blue}, the green {green}.",
            "Look at the {colour} weight.",
            "How many kilograms is that weight?",
            "The {colour} weight is marked {answer} kg.",
        ),
        _weights,
        values=(3, 5, 6, 8, 10, 12, 16, 20),
        colour="red blue green",
    ),
    Family(
        "ruler",
        2,
        Words(
            "A strip lies on a ruler from {start} to {end}.",
            "We make the strip {added} units longer.",
            "How long is it then?",
            "The strip is {end} - {start} long, and {added} more makes {answer}.",
        ),
        _ruler,
        lambda start, end, added: end - start + added,
        image=each(start=range(3), end=range(5, 11)),
        audio=each(added=range(3, 10)),
        chinese=Words(
            "纸条在尺子上从刻度{start}到刻度{end}。",
            "把纸条加长{added}个单位。",
            "现在纸条有多长？",
            "纸条原来长{end} - {start}，加上{added}是{answer}。",
        ),
    ),
    Family(
        "slow-clock",
        3,
        Words(
            CLOCK,
            "This clock is {slow} minutes slow.",
            "How many minutes are really left until {target} o'clock?",
            "It is really {slow} minutes later than {hour}:{minute}, which is {answer} minutes "
            "before {target} o'clock.",
        ),
        _clock,
        lambda hour, minute, slow, target: 60 * (target - hour) - minute - slow,
        image=each(hour=range(1, 6), minute=range(10, 60, 10)),
        audio=each(slow=(5, 10, 12, 20, 25, 35)),
        text=each(target=range(7, 11)),
    ),
    Family(
        "hands-angle",
        4,
        Words(
            CLOCK,
            "We wait for {wait} minutes.",
            "The clock runs at {speed} times normal speed. Find the smaller angle of its hands "
            "then, in degrees.",
            "The clock moves on {wait} × {speed} minutes from {hour}:{minute}. The minute hand "
            "gains 5.5 degrees a minute, which leaves the hands {answer} degrees apart.",
        ),
        _clock,
        _hands_apart,
        image=each(hour=range(1, 12, 2), minute=range(10, 60, 10)),
        audio=each(wait=(22, 26, 34, 38, 46, 52)),
        text=each(speed=(3, 5, 7)),
    ),
)

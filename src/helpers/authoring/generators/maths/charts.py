"""Charts and plots."""

from collections.abc import Mapping
from fractions import Fraction

from helpers.authoring.generators.maths.family import Family, Words, distinct, each, read_off
from helpers.authoring.generators.maths.figure_scene import Scene, arc, around

COLOURS = ("red", "blue", "green")


def _bars(scene: Scene, heights: Mapping[str, int], colours: tuple[str, ...] = COLOURS) -> None:
    scene.line((35, 50), (35, 420), (490, 420))
    step = 440 / len(heights)
    for at, (name, value) in enumerate(heights.items()):
        x, height = 45 + step * (at + 0.5), 310 * value / max(heights.values())
        scene.box((x - 0.3 * step, 420 - height), 0.6 * step, height, colours[at], filled=True)
        scene.label((x, 388 - height), value, 46)
        scene.label((x, 452), name, 34)


def _marks(scene: Scene, ones: int, twos: int, threes: int) -> None:
    _bars(scene, {"1": ones, "2": twos, "3": threes}, ("blue",) * 3)
    scene.label((265, 490), "mark", 26)
    scene.label((95, 26), "students", 26)


def _pie(scene: Scene, **percents: int) -> None:
    centre, start = (256, 256), 90.0
    for colour, percent in percents.items():
        end = start + 3.6 * percent
        scene.shape([centre, *arc(centre, 150, start, end)], colour, filled=True)
        scene.label(around(centre, 203, (start + end) / 2), f"{percent}%", 36)
        start = end


def _variance(ones: int, twos: int, threes: int, late: int, mark: int) -> Fraction:
    count = ones + twos + threes + late
    total = ones + 2 * twos + 3 * threes + late * mark
    squares = ones + 4 * twos + 9 * threes + late * mark**2
    return Fraction(squares * count - total**2, count**2)


FAMILIES = (
    read_off(
        "read-bar",
        Words(
            "A chart shows {apples} apples, {lemons} lemons and {grapes} grapes.",
            "Look at the bar for {fruit}.",
            "What is the value of that bar?",
            "The bar for {fruit} reaches {answer}.",
        ),
        lambda scene, **heights: _bars(scene, heights),
        values=(11, 14, 17, 20, 23, 26, 29, 32),
        fruit="apples lemons grapes",
    ),
    read_off(
        "read-table",
        Words(
            "Monday had {Monday} visitors, Tuesday {Tuesday}, Friday {Friday}.",
            "The day we want is {day}.",
            "How many visitors came on that day?",
            "The row for {day} says {answer}.",
        ),
        lambda scene, **days: scene.table([("Day", "Visitors"), *days.items()]),
        values=(28, 34, 41, 47, 53, 62, 75, 86),
        day="Monday Tuesday Friday",
    ),
    Family(
        "growing-bar",
        2,
        Words(
            "The red bar is at {red}, the blue bar at {blue}.",
            "The red bar grows by {growth} points.",
            "What is its new value?",
            "The red bar goes from {red} to {red} + {growth} = {answer}.",
        ),
        lambda scene, red, blue: _bars(scene, {"P": red, "Q": blue}),
        lambda red, blue, growth: red + growth,
        image=distinct("red blue", range(4, 12)),
        audio=each(growth=range(3, 10)),
        chinese=Words(
            "红色条形的值是{red}，蓝色条形的值是{blue}。",
            "红色条形增加了{growth}。",
            "它现在的值是多少？",
            "红色条形从{red}变为{red} + {growth} = {answer}。",
        ),
    ),
    Family(
        "pie-votes",
        3,
        Words(
            "A pie chart is {red} percent red, {blue} percent blue and {green} percent green.",
            "In all, {voters} people voted.",
            "How many did not vote for {colour}?",
            "Take the share of {colour} from 100 percent; that much of {voters} is {answer}.",
        ),
        _pie,
        lambda voters, colour, **percents: voters * (100 - percents[colour]) // 100,
        image=[
            {**two, "green": 100 - sum(two.values())}
            for two in each(red=range(15, 45, 5), blue=range(20, 50, 5))
        ],
        audio=each(voters=range(200, 900, 100)),
        text=each(colour=COLOURS),
    ),
    Family(
        "variance",
        4,
        Words(
            "The marks 1, 2 and 3 went to {ones}, {twos} and {threes} students.",
            "The chart leaves out {late} students.",
            "Each of those got the mark {mark}. Find the exact population variance of all marks.",
            "With {late} more marks of {mark}, the mean square less the squared mean is {answer}.",
        ),
        _marks,
        _variance,
        image=distinct("ones twos threes", range(2, 7)),
        audio=each(late=range(3, 8)),
        text=each(mark=range(1, 4)),
    ),
)

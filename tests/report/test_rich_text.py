from html.parser import HTMLParser

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from helpers.report.rich_text import rich_text


class Page(HTMLParser):
    """The tags of some HTML, and its text with each formula as "F"."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text, self.marked, self.open = [], set(), "", "", []
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attributes):
        if tag == "math":
            self.handle_data("F")
        self.tags.append(tag)
        self.open.append(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        if "math" not in self.open:
            self.text += data
            self.marked += data * ("mark" in self.open)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (r"so $x^2$ and \(y\) and \[z\] and $$w$$.", "so F and F and F and F."),
        (r"hence \boxed{\frac{1}{2}}.", "hence F."),
        (r"$ \frac{a}{b} $ or $5$", "F or F"),
        ("\\[\n\\begin{aligned} a &= 1 \\\\[2pt] b &= 2 \\end{aligned}\n\\]", "F"),
        (r"$\$5$ is cheap", "F is cheap"),
        ("It costs $5 and $10.", None),
        ("$5-$10", None),
        ("5$ to 6$", None),
        (r"\$x\$ and \(unclosed", None),
        (r"$x^$ and $\left( y$", None),
        ("$50% of x$", None),
        (r"$\def\a{\a\a}\a$", None),
        ("a < b & <b>c</b>", None),
    ],
)
def test_formulas_are_drawn_and_all_else_stays_as_it_is(text, shown):
    assert Page(rich_text(text)).text == (shown or text)


def test_a_fraction_is_mathml():
    assert "<mfrac><mrow><mn>1</mn></mrow><mrow><mn>2</mn>" in rich_text(r"$\frac{1}{2}$")


def test_the_span_is_marked_in_text_and_around_a_formula():
    assert Page(rich_text("a<b Answer: B.", mark=(12, 13))).marked == "B"
    assert Page(rich_text(r"so $x=\boxed{4}$.", mark=(13, 14))).marked == "F"


def test_past_the_limit_the_last_formulas_are_drawn():
    assert Page(rich_text("$a$ $b$ $c$", formulas=2)).text == "$a$ F F"
    assert Page(rich_text("$a$", formulas=0)).text == "$a$"


PIECES = [
    "$", "$$", r"\(", r"\)", "{", "}", "x", " ", '"', "&lt;b&gt;", "<script>", "</math>", "<img>",
    r"\text{", r"\href{javascript:alert(1)}{", r"\style{position:fixed}{", r"\class{a}{",
    r"\hspace{9999em}", r'\color{" onclick="x}', r"\unicode{3c}", r"\boxed{", r"\frac",
]  # fmt: skip


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join), st.sampled_from(["", "$"]))
@example(r"\text{<img src=x onerror=alert(1)>}", "$")
@example(r"\href{javascript:alert(1)}{x}\style{position:fixed}{y}\hspace{9999em}", "$")
def test_no_text_becomes_markup(text, around):
    page = Page(html := rich_text(around + text + around, mark=(2, 9)))
    assert all(tag.startswith("m") for tag in page.tags)
    assert not page.attributes & {"href", "style", "class", "onclick", "onerror", "src"}
    assert 'width="9999' not in html
    assert not page.open


@given(st.text(), st.integers(0, 9), st.integers(0, 9))
def test_with_maths_off_the_text_is_exact(text, start, length):
    page = Page(rich_text(text, mark=(start, start + length), formulas=0))
    assert (page.text, page.marked) == (text, text[start : start + length])

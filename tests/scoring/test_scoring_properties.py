from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.records import LETTERS, Item, Reply
from helpers.scoring import STATUSES, score_reply
from helpers.scoring.maths import algebra, compare, equivalent

ITEMS = [
    Item("1", "B", "choice", options=("one", "two", "three")),
    Item("1", "B", "math", options=("1", "2", "3 cm")),
    Item("1", "top secret", "phrase"),
    Item("1", "2", "math"),
]
FRAGMENTS = [
    "Answer:", "答案：", "the answer is ", "\\boxed{", "}", "{", '"answer":', '"', "'", "<answer>",
    "</answer>", "<think>", "</think>", "A", "B", " or ", "(", ")", "$", "**", "\n", " ", "2", "0",
    "^", "/", ",", ".", "=", ":", " cm", "%", "-", "x", "is correct",
]  # fmt: skip
messy = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=14).map("".join)


def verdict(item, text):
    return score_reply(item, Reply("b", "1", "m", text))


@settings(max_examples=400)
@given(st.sampled_from(ITEMS), messy)
def test_any_text_gets_a_status_and_a_span_within_it(item, text):
    result = verdict(item, text)
    assert result.status in STATUSES
    assert 0 <= result.span[0] <= result.span[1] <= len(text)
    assert bool(result.extracted) == (result.status in ("correct", "wrong"))


@given(messy.filter(lambda text: "think>" not in text), st.sampled_from("ABC"))
def test_thinking_changes_no_verdict(thoughts, letter):
    assert verdict(ITEMS[0], f"<think>{thoughts}</think>Answer: {letter}").extracted == letter


@given(
    st.integers(2, 10).flatmap(
        lambda n: st.tuples(st.just(n), st.lists(st.integers(0, n - 1), min_size=1, max_size=4))
    ),
    st.data(),
)
def test_the_last_commitment_counts(case, data):
    count, picks = case
    forms = st.sampled_from(
        ["Answer: {}", "\\boxed{{{}}}", "<answer>{}</answer>", "The answer is ({}).", "答案：{}"]
    )
    text = "\nLet me look again.\n".join(data.draw(forms).format(LETTERS[pick]) for pick in picks)
    item = Item("1", "A", "choice", options=tuple(f"text {at}" for at in range(count)))
    assert verdict(item, text).extracted == LETTERS[picks[-1]]


@given(
    st.fractions(-999, 999, max_denominator=99),
    st.fractions(-999, 999, max_denominator=99),
    st.integers(1, 9),
)
def test_fractions_are_equivalent_exactly_when_equal(first, second, scale):
    def latex(value):
        return f"\\frac{{{value.numerator * scale}}}{{{value.denominator * scale}}}"

    assert equivalent(latex(first), str(first))
    assert equivalent(latex(first), str(second)) == (first == second)


@given(st.integers(1, 10**6))
def test_units_convert_exactly(millimetres):
    metres = Fraction(millimetres, 1000)
    assert equivalent(
        f"{millimetres} mm", f"\\frac{{{metres.numerator}}}{{{metres.denominator}}} m"
    )
    assert not equivalent(f"{millimetres} mm", f"{millimetres} cm")


@pytest.mark.parametrize(
    "text",
    [
        "\\boxed{9^{9^{9^{9}}}}",
        "\\boxed{(10^{9})!}",
        "\\boxed{\\pi^{\\pi^{\\pi^{\\pi^{\\pi}}}}}",
        "\\boxed{" + "(" * 290 + "7" + ")" * 290 + "}",
        "\\boxed{" + "9" * 6000 + "}",
        *(
            unit * 30_000
            for unit in [
                "\\boxed{",
                '{"a":',
                "<answer>",
                "Answer: ",
                "$",
                "* ",
                " ",
                "1,",
                "no ",
                "3",
                "is 1 ",
                "```python\n",
                "\n",
            ]
        ),
    ],
    ids=lambda text: text[:16],
)
def test_monstrous_replies_are_not_correct(text):
    assert all(verdict(item, text).status != "correct" for item in ITEMS)


def test_algebra_that_runs_on_is_stopped_and_leaves_the_reply_unparsed(monkeypatch):
    assert equivalent("\\log_2 64", "6")
    with monkeypatch.context() as patch:
        patch.setattr(algebra, "SECONDS", 0.5)
        assert verdict(ITEMS[3], "\\boxed{\\lfloor 9^{9^{99}} \\rfloor}").status == "unparsed"
    assert equivalent("\\log_2 1024", "10")


def test_a_reply_has_one_time_limit_however_many_options_it_is_compared_with(monkeypatch):
    assert equivalent("\\log_3 81", "4")
    worker, stopped = algebra.ask_algebra.__self__, []
    stop = worker._stop
    monkeypatch.setattr(worker, "_stop", lambda: stopped.append(stop()))
    monkeypatch.setattr(algebra, "SECONDS", 0.3)
    options = tuple(f"\\lfloor {n}^{{7^{{98}}}} \\rfloor" for n in range(7, 12))
    item = Item("1", "A", "choice", options=options)
    assert verdict(item, "\\boxed{\\lfloor 8^{8^{96}} \\rfloor}").status != "correct"
    assert len(stopped) == 1


def test_a_huge_binomial_is_refused_without_algebra(monkeypatch):
    monkeypatch.setattr(compare, "ask_algebra", pytest.fail)
    assert verdict(ITEMS[1], "\\boxed{\\binom{9^{99}}{9^{98}}}").status == "wrong"


@given(
    st.integers(0, 99),
    st.text("0123456789", max_size=2),
    st.text("0123456789", min_size=1, max_size=3),
)
def test_a_repeating_decimal_is_its_fraction(whole, fixed, period):
    value = Fraction(f"{whole}.{fixed}{period * 30}").limit_denominator(10**5)
    assert equivalent(f"{whole}.{fixed}\\overline{{{period}}}", str(value))
    assert not equivalent(f"{whole}.{fixed}\\overline{{{period}}}", f"{value}+10^{{-9}}")


@pytest.mark.parametrize(
    "text",
    [
        "2\\frac{1}{2}", "\\frac25x-\\sqrt{3}", "-2^{2}+3!", "\\sqrt[3]{27}\\pi", "1/2a", "0.1+0.2",
        "\\cos ^{2} \\beta", "\\sin 2x \\cos x", "3\\sec^2\\theta+\\tan\\frac{\\theta}{2}",
        "\\arccos\\frac{5}{6}", "\\tan^{-1}(\\frac{1}{d})", "\\sin^{-2} 3", "\\sin 2x/3",
        "\\ln 2 \\ln 3", "|\\frac{3-5\\pi}{2}|+|x|", "\\binom{12}{4}", "\\binom{n}{2}", "2|x-3||y|",
    ],
)  # fmt: skip
def test_the_fast_path_gives_the_value_that_algebra_gives(text, monkeypatch):
    fast = compare._values.__wrapped__(text)
    monkeypatch.setattr(compare, "FAST_PATH", False)
    slow = compare._values.__wrapped__(text)
    assert fast and len(fast) == len(slow) and all(map(compare._equal, fast, slow))


@pytest.mark.parametrize("fast", [True, False])
@pytest.mark.parametrize(
    ("answer", "key", "same"),
    [
        ("8 + 2 sqrt(2)", "8+2 \\sqrt{2}", True),
        ("sqrt(1 + sqrt(9))", "2", True),
        ("(x+1)2", "2x+2", True),
        ("(1) 20 cm", "21 cm", False),
        ("(2)\\frac{1}{2}", "1", True),
        ("2(3) + (4)(5)", "26", True),
        ("2(3)\\log_2(8)", "18", True),
    ],
)
def test_both_paths_read_loose_brackets_alike(answer, key, same, fast, monkeypatch):
    monkeypatch.setattr(compare, "FAST_PATH", fast)
    monkeypatch.setattr(compare, "_values", compare._values.__wrapped__)
    monkeypatch.setattr(compare, "_same", compare._same.__wrapped__)
    assert equivalent(answer, key) is same


@settings(max_examples=300)
@given(
    messy,
    st.sampled_from(["", "Answer: ", "the answer is ", "\n", "If so, the answer is "]),
    st.sampled_from(["B", "(A)", "**C**", "D.", "(B)."]),
    st.lists(
        st.sampled_from(["A", "B", "(A)", "C.", "2", "x", "or", "so"]), min_size=2, max_size=4
    ),
)
def test_remembering_lone_letters_changes_no_verdict(before, marker, letter, options):
    item, text = Item("1", "A", "choice", options=tuple(options)), before + marker + letter
    remembered = verdict(item, text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("helpers.scoring.verdict._SHORT", 0)
        assert (anew := verdict(item, text), vars(anew)) == (remembered, vars(remembered))


@settings(max_examples=200)
@given(
    messy,
    st.sampled_from(["", "Answer: ", "the answer is ", "\n"]),
    st.sampled_from(["2", "**2**", "-3."]),
)
def test_remembering_lone_numbers_changes_no_verdict(before, marker, number):
    item, text = Item("1", "2", "math", "Is 2 more than 3? How many?"), before + marker + number
    remembered = verdict(item, text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("helpers.scoring.verdict._SHORT", 0)
        assert (anew := verdict(item, text), vars(anew)) == (remembered, vars(remembered))

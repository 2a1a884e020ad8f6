"""Tables of replies with the answer that a careful reader would take from each."""

import json
from pathlib import Path
from unicodedata import normalize

import pytest

from helpers.records import Item, Reply
from helpers.scoring import find_answer, score_reply
from helpers.scoring.matching import lenient_match
from helpers.scoring.maths import equivalent

CASES = [
    json.loads(line)
    for path in sorted((Path(__file__).parent / "cases").glob("*.jsonl"))
    for line in path.read_bytes().splitlines()
]
TRADES = ("The baker", "The tailor", "The miller", "The potter")
TEN = tuple(f"plan {number}" for number in range(101, 111))
TRUTHS = ("甲说了真话", "乙说了真话", "丙说了真话", "丁说了真话")
LENGTHS = ("$12 \\mathrm{~cm}$", "$0.5 \\mathrm{~m}$", "$\\frac{3}{4}$ cm", "$24 \\mathrm{~cm}$")


def reply(text, **fields):
    return Reply("b", "1", "m", text, **fields)


def read(text, kind="choice", options=(), **fields):
    found = find_answer(Item("1", "A", kind, options=options), reply(text, **fields))
    return found and found.answer


@pytest.mark.parametrize("case", CASES, ids=[case.get("fault", case["kind"]) for case in CASES])
def test_case_files(case):
    """The cases are model-written. One with no `answer` must be read as giving none."""
    options = tuple(case.get("options") or ())
    item = Item("1", case["answer"] or "A", case["kind"], case.get("question", ""), options=options)
    verdict = score_reply(item, reply(case["response"]))
    if case["answer"] is None:
        assert verdict.extracted == ""
    else:
        assert (verdict.status == "correct") == case["correct"]


CHOICES = {
    "B": [
        "B", "b", "(b)", "B.", "**B**", "[B]", "B) The tailor", "the tailor", "Tailor.", "Option B",
        "It was the tailor.", "B. He alone had the key.", "B\n\nThe baker was away.", "Answer:B",
        "ANSWER: B", "Answer - B", "Answer: Option B", "Answer: $B$", "Answer: `B`", 'Answer: "B"',
        "Answer:\nB", "**Final Answer**\n\nB", "Final answer: **(B) The tailor**", "Answer: Ｂ",
        "Answer: The tailor", "Answer: the tailor, because the baker was away", "Answer: B (not A)",
        "Answer: B, not A or C", "Answer: B because A or C would need a key", "Answer: B, I think",
        "Answer: B. A is wrong, and so is C.", "Answer: B, A is wrong", "Answer: probably B",
        "The correct option is B.", "I'll go with B.", "I would choose option (B).", "My choice: B",
        "A is out. C is out. So B is the correct answer.", "The answer is: B",
        "The answer is\n\n**B**", "The answer is not A. The answer is B.",
        "Answer: B\nThe answer is a consequence of clue 2.",
        "Answer: B\nIf the answer is A, then clue 2 fails.",
        "Answer: B\nSome might say the answer is C.",
        "Answer: B\nIf clue 2 were false, the answer would be D.",
        "Answer: B\nWhy this answer: A fails.",
        "Answer: B\n\nExplanation of the answer: the baker was away.",
        "Answer: A\nWait, no, it's B.", "Answer: A. On reflection I change my answer to B.",
        "Answer: A\n\nActually, the answer is B.",
        'Answer: B\n(You asked for the form "Answer: A".)',
        "Answer: B\nOption C is correct only if he lied.", "<answer>B</answer>",
        "<answer>\nB\n</answer>", "<answer>The answer is B.</answer>", "<answer>B",
        "<answer>\\boxed{B}</answer>", "I will use <answer> and </answer>.\n<answer>B</answer>",
        '{"answer": "B", "reasoning": "The answer is A, I first thought."}',
        "$\\boxed{\\mathbf{B}}$", "<thinking>Answer: A</thinking>B",
        "Answer: B\n<think>Or is the answer C? Answer: C</think>",
        "<|channel|>analysis<|message|>Answer: A<|end|><|channel|>final<|message|>Answer: "
        "B<|return|>",
        "A. The baker was away.\nB. The tailor had the key.\nC. The miller slept.\n\nB",
        "The baker was away.\nTherefore, it must be (B).",
        "Answer: Let me see.\nThe baker was away.\n\nB",
        "The one who could NOT have stayed home is (B).", "Answer: B\nAnswer choices A and C fail.",
        "The key was held by one man, and that man is **(B) The tailor**.\n\nWhy:\n* **(A)** "
        "was away.\n* **(C)** slept.",
        'The clues point one way. The culprit is "the tailor". He had the key.',
        "The thief is option B: he had the key. The baker was away.",
        "The clues lead to:\n\n**(B) The tailor**\n\nHe had the key.\n* **(A) The baker** "
        "was away.\n* **(C) The miller** slept.",
        "The thief is the tailor. It could also be read as a joke.",
        'Going by the clues, option B, "the tailor," is the correct answer. He had the key.',
        "Option B, the tailor, seems to be the best fit. He had the key.",
        'Option B "The tailor" appears to be the most fitting answer. He had the key.',
        "A is tempting, but the answer is B.", "Final: B", "**Conclusion:** B", "→ B", "I'd say B.",
        "Only B satisfies all the clues.", "我认为B正确", "A is out, as is C. So B.",
        "下列说法中，正确的是：\nA. The baker\nB. The tailor\n\nB",
        "选项A不对，正确的是B。", "__Answer__: B", "Final answer - (B)", "Answer: 「B」",
        "\x1b[1;32mAnswer: B\x1b[0m",
        "Answer: B\nConclusion: A",
        "Answer: A\nInitially I chose A, but then I saw the answer is B.",
        "At first I liked A, but that fails so the answer is B. He had the key.",
        "Answer: B\nA is tempting, but some might say the answer is C.",
        "Unlike option A, B is correct.", 'The thief is "B. The tailor". He had the key.',
        "The thief is: [B] the tailor. He had the key.", 'The thief is "B" - the tailor. He lied.',
    ],
    "A": [
        "A", "Answer: A", "Answer: a", "The answer is A because he rose early.",
        "Answer: A The baker", "A is correct.",
    ],
    None: [
        "", "Answer:", "Answer: E", "Answer: A or B", "Answer: (A) or (B)", "Answer: A/B",
        "Answer: A and C", "Answer: A & C", "Answer: A C", "Answer: AC", "Answer: either A or B",
        "Answer: B (or possibly C)", "Answer: B, or maybe C", "Answer: B. Or perhaps C.",
        "Answer: B, but it could also be C", "Answer: B, though C is equally plausible",
        "Answer: maybe B", "The answer could be B.", "Answer: The baker or the tailor",
        "Answer: The baker, the tailor", "Answer: not B", "Answer: not the baker",
        "\\boxed{A} or \\boxed{B}", "\\boxed{A}, \\boxed{B}", "\\boxed{A, B}",
        '{"answer": ["A", "B"]}', "Answer: A careful reader cannot decide.",
        "Answer: Both are possible", "Answer: Because of clue 2, none.",
        "Answer: a person we have not met", "The answer is a matter of taste.", "Answer: N/A",
        "Answer: A. The tailor", "Answer: B\nAnswer: I cannot decide.",
        "Answer: B\nWait, that's wrong. Let me start again.",
        "Answer: B\nOn second thought, the answer is B or C.", "A tricky one.", "B is wrong.",
        "Is it B?", "Answer:\nA. The baker\nB. The tailor",
        "(A) The baker\n(B) The tailor\n(C) The miller\n(D) The potter",
        "If he lied, the answer is A. If not, the answer is B.", "<think>Answer: B</think>",
        "<think>Answer: B", "Answer: Don't know", "Answer: <letter>",
        "The thief is (A). The thief is (B).", "If he lied, the thief is (B). We need more.",
        "The thief could be (B). It is unclear.", "The wrong one is (B). Try again.",
        "Please reply with A, B, C or D.", "B seems plausible, but so does D.",
        "Conclusion: B or C", "Answer: A | B", "Only B fits if he lied, and C otherwise.",
        "Option B seems to be the best answer, but he has an alibi. We need more.",
        'Option B, "the baker," is the correct answer. He had the key.',
        'The sign shows "B" above a door. It is hard to read.',
    ],
}  # fmt: skip


@pytest.mark.parametrize(
    ("text", "letter"), [(t, letter) for letter, texts in CHOICES.items() for t in texts]
)
def test_choice(text, letter):
    assert read(text, options=TRADES) == letter


@pytest.mark.parametrize(
    ("options", "text", "letter"),
    [
        (TEN, "Answer: J", "J"),
        (TEN, "Answer: I", "I"),
        (TEN, "Answer: I cannot tell", None),
        (TEN, "Answer: I think it is H", "H"),
        (TEN, "Answer: I'm torn", None),
        (TEN, "Answer: H, I think", "H"),
        (("Yes", "Maybe", "No"), "Answer: maybe", "B"),
        (("Yes", "Maybe", "No"), "No, it does not follow.", "C"),
        (("Yes", "Maybe", "No"), "Answer: No idea", None),
        (("Valid", "Invalid"), "The argument is invalid.", "B"),
        (("True", "False", "Cannot be determined"), "Answer: Cannot be determined", "C"),
        (("A contradiction", "A tautology"), "Answer: A tautology", "B"),
        (("Ann", "Ann or Bo", "Bo"), "Answer: B. Ann or Bo", "B"),
        (("B is taller", "A is taller"), "Answer: B is taller", "A"),
        (("C", "A", "B"), "Answer: A", "A"),
        (TRUTHS, "答案是B", "B"),
        (TRUTHS, "答案为：B项", "B"),
        (TRUTHS, "【答案】B", "B"),
        (TRUTHS, "正确答案是选项B。", "B"),
        (TRUTHS, "因此，选B。", "B"),
        (TRUTHS, "A项错误，B项正确。", "B"),
        (TRUTHS, "答案：B，A项与条件矛盾。", "B"),
        (TRUTHS, "答案：乙说了真话", "B"),
        (TRUTHS, "答案：B．乙说了真话", "B"),
        (TRUTHS, "答案：A。更正为B。", "B"),
        (TRUTHS, "答案：B\n如果选A，则与条件矛盾。", "B"),
        (TRUTHS, "答案：B\n故不应选A。", "B"),
        (TRUTHS, "答案：A和C", None),
        (TRUTHS, "答案：A或者C", None),
        (TRUTHS, "答案：A，C", None),
        (TRUTHS, "答案可能是A，也可能是B。", None),
        (TRUTHS, "答案不是A。", None),
        (LENGTHS, "\\boxed{50 \\text{ cm}}", "B"),
        (LENGTHS, "The answer is 0.75.", "C"),
        (LENGTHS, "So the side is 24 cm long.", "D"),
        (LENGTHS, "Answer: A\nNo: \\boxed{13}", "13"),
        (LENGTHS, "\\boxed{12 \\text{ or } 24}", None),
    ],
)
def test_choice_among_other_options(options, text, letter):
    assert read(text, options=options) == letter


def test_numbers_are_labels_only_where_the_options_were_numbered():
    options = ("3", "1", "2")
    assert read("<answer>2</answer>", options=options, numbered=True) == "B"
    assert read("<answer>2</answer>", options=options) == "C"
    assert read("<answer>1 or 2</answer>", options=TRADES, numbered=True) is None
    assert read("<answer>0</answer>", options=TRADES, numbered=True) is None


@pytest.mark.parametrize("text", ["1.  2.  3.  4.", "1.  2.", "1. 912 2. 926 3. 913"])
def test_a_run_of_numbered_labels_picks_none(text):
    assert read(text, options=("910", "915", "920", "925"), numbered=True) is None


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("top secret", "top secret"),
        ("Top secret.", "Top secret"),
        ("Answer: top secret\nThe word is at the top.", "top secret"),
        ("Answer: top secret\nThe answer is a play on where the word sits.", "top secret"),
        ("Answer: top secret\nThe answer is hidden in the layout.", "top secret"),
        ('The answer is "top secret", as the word is on top.', "top secret"),
        ("The answer is **top secret**.", "top secret"),
        ("Answer: top secret, because it is on top", "top secret"),
        ("Answer: Mr. Right", "Mr. Right"),
        ("Answer: now or never", "now or never"),
        ("Answer: no idea", "no idea"),
        ('The word is high up, so this rebus represents "top secret".', "top secret"),
        (
            "It sits at the very top of the frame, above everything else there.\n\ntop secret",
            "top secret",
        ),
        ("<answer> top secret </answer>", "top secret"),
        ('{"Answer": "top secret",}', "top secret"),
        ('{answer: "top secret"}', "top secret"),
        ("{“answer”: “top secret”}", "top secret"),
        ('{"result": {"answer": "top secret"}}', "top secret"),
        ('[{"answer": "top secret"}]', "top secret"),
        ('{"answer": "top secret", "reasoning": "The word is', "top secret"),
        ('{"answer": "top secret", "reasoning": "It says "SECRET" on top"}', "top secret"),
        (
            '{"answer": "high", "reasoning": "x"}\nNo, better:\n{"answer": "top secret"}',
            "top secret",
        ),
        ('{"answer": "top secret", "reasoning": "Not {\'answer\': \'high\'}"}', "top secret"),
        ('{"answer": 404}', "404"),
        ('{"answer": "caf\\u00e9"}', "café"),
        ('{"answer": "top sec', None),
        ("{'answer': None}", None),
        ('{"reasoning": "top secret"}', None),
        ('The answer is "top secret" or "high security".', None),
        ("I cannot see any image.", None),
    ],
)
def test_phrase(text, phrase):
    assert read(text, "phrase") == phrase


@pytest.mark.parametrize(
    ("text", "key", "status"),
    [
        ("The answer is 12.", "12", "correct"),
        ("The answer is 12.5.", "12", "wrong"),
        ("Answer: 12 apples", "12", "correct"),
        ("Answer: twelve", "12", "correct"),
        ("Answer: one hundred and twenty", "120", "correct"),
        ("Answer: one hundred twenty", "100", "wrong"),
        ("Answer: two thousand five hundred metres", "2.5 km", "correct"),
        ("\\boxed{9 \\text{ million}}", "9", "wrong"),
        ("Answer: three million", "3000000", "correct"),
        ("The answer is three quarters.", "0.75", "correct"),
        ("Answer: two and a half", "5/2", "correct"),
        ("Answer: one-third", "1", "wrong"),
        ("答案是四分之三。", "0.75", "correct"),
        ("答案：百分之二十", "20%", "correct"),
        ("答案是一百零二", "102", "correct"),
        ("答案是一万二千米", "12000", "correct"),
        ("答案是负十二", "-12", "correct"),
        ("答案：三角形", "3", "wrong"),
        ("Answer: $1,200", "1200", "correct"),
        ("Answer: 12, since 3 x 4 = 12 and 5 is left", "12", "correct"),
        ("Answer: 3 + 9 = 12", "12", "correct"),
        ("Answer: 1/2 or 0.5", "0.5", "correct"),
        ("Answer: $\\frac{1}{3}$, or approximately 0.33", "1/3", "correct"),
        ("**Answer:** 0.5 m", "50 cm", "correct"),
        ("There are 7 triangles.", "7", "correct"),
        ("Each of 4 rows has 3.\nSo the total is 12 tiles.", "12", "correct"),
        ("所以面积是12平方厘米。", "12", "correct"),
        ("答案：12", "12", "correct"),
        ("3 x 4 = 12\n#### 12", "12", "correct"),
        ('{"answer": "\\frac{1}{2}"}', "0.5", "correct"),
        ('{"answer": 0.10}', "1/10", "correct"),
        ("The roots are \\boxed{2} and \\boxed{3}.", "3, 2", "correct"),
        ("The roots are \\boxed{2} and \\boxed{3}.", "3", "wrong"),
        ("\\boxed{x = 2 \\text{ or } x = 3}", "2, 3", "correct"),
        ("\\boxed{7}\nPut the result in \\boxed{}.", "7", "correct"),
        ("\\boxed{7}. If order mattered it would be \\boxed{14}.", "7", "correct"),
        ("\\boxed{7}. Hmm, I missed two. The final answer is 9.", "9", "correct"),
        ("\\boxed{3} or \\boxed{4}", "4", "unparsed"),
        ("The answer is 3 or 4.", "3", "unparsed"),
        ("The answer is either $3$ or $4$.", "4", "unparsed"),
        ("Answer: 3, or maybe 4", "3", "unparsed"),
        ("Answer: 3 (or possibly 4)", "3", "unparsed"),
        ("The answer is between 3 and 4.", "3", "unparsed"),
        ("The answer is not 3.", "3", "unparsed"),
        ("We have 3 rows and 4 columns to look at", "4", "unparsed"),
        ("Answer: 3 and a half", "3", "wrong"),
        ("I cannot see figure 3.", "3", "refused"),
    ],
)
def test_value(text, key, status):
    assert score_reply(Item("1", key, "math"), reply(text)).status == status


SAME = [
    ("0.5 m", "50 cm"), ("1.5 hours", "90 min"), ("2\\text{ kg}", "2000 g"),
    ("1 m^2", "10000 \\mathrm{~cm}^{2}"), ("3 square metres", "3 m²"), ("36 km/h", "10 m/s"),
    ("0.5米", "50厘米"), ("100°C", "212°F"), ("2 L", "2000 mL"), ("25\\%", "0.25"), ("25%", "25"),
    ("90^\\circ", "\\frac{\\pi}{2}"), ("45 degrees", "45°"), ("\\$5.50", "5.5"),
    ("2\\frac{1}{2}", "2.5"), ("2 1/2", "5/2"), ("½", ".5"), ("\\dfrac{1}{\\sqrt2}", "√2/2"),
    ("sqrt(8)", "2\\sqrt{2}"), ("2π", "2\\pi"), ("1e3", "1,000"), ("1.2 \\times 10^{3}", "1200"),
    ("3 million", "3000000"), ("007", "7.0"), ("0.333", "1/3"), ("20\\pi", "62.8"),
    ("(x+1)^2", "x^2+2x+1"), ("2x+4y=10", "x+2y-5=0"), ("y=2x+1", "2x+1"),
    ("\\{5,2\\}", "\\{2, 5\\}"), ("6, -6", "\\pm 6"), ("(1, 0.5)", "\\left(1,\\frac12\\right)"),
    ("2:4", "1:2"), ("3:16", "\\frac{3}{16}"), ("04:00", "4:00"), ("3:30 pm", "15:30"),
    ("4 o'clock", "4:00"), ("5!", "120"), ("\\sqrt[3]{-8}", "-2"),
    ("\\angle ABC = 30^\\circ", "30"), ("\\text{Yes}", "yes"), ("(1+i)^2", "2i"),
    ("\\binom{5}{2}", "10"), ("\\sin 30^\\circ", "0.5"), ("1-\\sin^2\\theta", "\\cos^2\\theta"),
    ("\\log_2 8", "3"), ("x > 2", "2 < x"), ("[0, \\infty)", "[0,+\\infty)"),
    ('\\frac{3}{16}"', "0.1875 inch"), ("2^{3} 5^2", "200"), ("2\\angle B", "\\angle B+\\angle B"),
]  # fmt: skip
DIFFERENT = [
    ("5 m", "5 cm"), ("5 kg", "5 m"), ("5 cm^2", "5 cm"), ("0.5 m", "50"), ("0.33", "1/3"),
    ("3.14", "\\pi"), ("0.3334", "1/3"), ("10^{-20}", "10^{-21}"), ("10^{-50}", "0"),
    ("10^{30}+1", "10^{30}"), ("1000001", "1000000"), ("(1,2)", "(2,1)"), ("[1,2)", "[1,2]"),
    ("(1,200)", "1200"), ("1, 2", "12"), ("1 2", "12"), ("2", "2, 3"), ("4:30", "2:15"),
    ("4:00", "4"), ("3:00 am", "15:00"), ("2:1", "1:2"), ("2x", "2"), ("2\\pi", "2"), ("2^3", "2"),
    ("x+y=4", "4"), ("x > 4", "4"), ("x \\ge 2", "x > 2"), ("\\sqrt{x^2}", "x"), ("ABC", "CBA"),
    ("1/0", "2/0"), ("3 million", "3"), ("3 squared", "3"), ("0.000", "0.0001"), ("-2^2", "4"),
    ("2abc", "2"), ("x=2", "y=2"), ("2\\angle ABC", "2\\angle BAC"),
]  # fmt: skip


@pytest.mark.parametrize(("answer", "key"), SAME)
def test_equivalent(answer, key):
    assert equivalent(answer, key) is True


@pytest.mark.parametrize(("answer", "key"), DIFFERENT)
def test_not_equivalent(answer, key):
    assert equivalent(answer, key) is False


@pytest.mark.parametrize(
    ("text", "finish", "status"),
    [
        ("Answer: 12\nTo check, we", "length", "correct"),
        ("\\boxed{12}. To check, we", "length", "correct"),
        ("Answer: 12", "length", "truncated"),  # it might have gone on to 125
        ("So the answer is 12. But wait, we", "length", "truncated"),
        ("", "length", "truncated"),
        ("<think>It is \\boxed{12}", "stop", "truncated"),
        ("", "content_filter", "refused"),
        ("Sorry, I can't help with that.", "stop", "refused"),
        ("", "stop", "unparsed"),
    ],
)
def test_status(text, finish, status):
    assert score_reply(Item("1", "12", "math"), reply(text, finish_reason=finish)).status == status


@pytest.mark.parametrize(("ours", "theirs"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_how_an_accent_is_encoded_makes_no_difference(ours, theirs):
    words, said = normalize(ours, "café crème"), reply(normalize(theirs, "Answer: café\xa0crème"))
    for item in (Item("1", words, "phrase"), Item("1", "B", "choice", options=("thé", words))):
        assert score_reply(item, said).status == "correct"


def test_an_error_is_no_answer():
    assert score_reply(Item("1", "12", "math"), reply("12", error="HTTP 500")).status == "error"


def test_a_letter_refers_to_the_options_as_they_were_shown():
    item = Item("1", "A", "choice", options=TRADES)
    verdict = score_reply(item, reply("Answer: D", options=TRADES[::-1], answer="D"))
    assert (verdict.status, verdict.extracted, verdict.chosen) == ("correct", "D", "A")


@pytest.mark.parametrize(
    ("answer", "key", "matches"),
    [
        ("down town", "downtown", True),
        ("A piece of cake!", "piece of cake", True),
        ("dont look back", "don't look back", True),
        ("split desicion", "split decision", False),
        ("split decison", "split decision", True),
        ("cafe", "café", True),
        ("head over heel", "head over heels", True),
        ("up town", "downtown", False),
        ("cat nap", "cap nap", False),
        ("catch 23", "catch 22", False),
        ("sister", "mister", False),
        ("-1", "1", False),
        ("!", "?", False),
    ],
)
def test_lenient(answer, key, matches):
    assert lenient_match(answer, key) is matches

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from statsmodels.stats.inter_rater import fleiss_kappa as reference_kappa

from helpers.authoring.curation import merge_tags, read_tags, tags_in_workspace
from helpers.authoring.curation.tagger import read_type
from helpers.errors import UserError
from helpers.review.labels.item_labels import save_tag
from helpers.review.labels.tag_votes import fleiss_kappa
from helpers.workspace import Workspace

TYPES = {"d": "deductive", "i": "inductive", "a": "abductive"}


@pytest.fixture(autouse=True, scope="module")
def _few_resamples():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("helpers.review.labels.tag_votes.RESAMPLES", 200)
        yield


def tags(field="reasoning_type", **said):
    """Each labeller's tags for items 0, 1, ...; a space is no tag."""
    rows = [
        (str(id_), labeller, field, TYPES.get(value, value))
        for labeller, values in said.items()
        for id_, value in enumerate(values)
        if value != " "
    ]
    return pd.DataFrame(rows, columns=["id", "labeller", "field", "value"], dtype="str")


@given(st.lists(st.lists(st.integers(0, 3), min_size=3, max_size=3), min_size=1, max_size=12))
def test_kappa_is_that_of_statsmodels(votes):
    assume(len({vote for row in votes for vote in row}) > 1)
    counts = np.array([np.bincount(row, minlength=4) for row in votes])
    kappa, low, high = fleiss_kappa(counts[:, None, :])
    assert kappa == pytest.approx(reference_kappa(counts), abs=1e-6)
    assert -1 <= low <= high <= 1


def test_kappa_with_unequal_numbers_of_labellers():
    # Agreement is (1 + 1/3) / 2 and the shares are 2/3 and 1/3. The item with one vote is left out.
    merged = merge_tags(tags(x="ddi", y="di ", z=" i "))
    assert merged.agreement.loc[0, ["compared", "kappa"]].tolist() == pytest.approx([2, 0.25])


def test_the_interval_covers_the_true_kappa():
    rng, covered = np.random.default_rng(0), 0
    for _ in range(100):  # each labeller sees the truth with probability 0.8, so kappa is 0.64
        truth, guesses = rng.integers(3, size=(150, 1)), rng.integers(3, size=(150, 3))
        votes = np.where(rng.random((150, 3)) < 0.8, truth, guesses)
        _, low, high = fleiss_kappa(np.eye(3)[votes].sum(axis=1)[:, None, :])
        covered += low <= 0.64 <= high
    assert 88 <= covered <= 99


def test_a_label_needs_more_than_half_of_the_votes():
    merged = merge_tags(tags(x="dddi", y="dii ", z="da  ", w="i   "))
    assert merged.labels == {"reasoning_type": {"0": "deductive", "3": "inductive"}}
    assert merged.agreement.loc[0, ["items", "no_majority"]].tolist() == [4, 2]


def test_labellers_under_the_pass_mark_have_no_vote():
    said = tags(exact="ddddia", under="dddiii", worse="iiiiii", unchecked="     a")
    merged = merge_tags(said, tags(key="ddddd"))
    kept = merged.labellers.set_index("labeller")["kept"].to_dict()
    assert kept == {"exact": True, "unchecked": True, "under": False, "worse": False}
    assert merged.labels["reasoning_type"] == dict.fromkeys("01234", "deductive") | {
        "5": "abductive"
    }
    assert merge_tags(said).labels["reasoning_type"].get("5") is None


@pytest.mark.parametrize(
    ("said", "controls"),
    [
        ({"x": "di"}, ""),
        ({"x": "dd", "y": "dd"}, ""),
        ({"x": "id"}, "d"),
        ({"x": "d", "y": "d"}, "d"),
    ],
    ids=["one labeller", "one label", "all excluded", "only controls"],
)
def test_kappa_is_left_out_where_it_has_no_meaning(said, controls):
    assert merge_tags(tags(**said), tags(key=controls)).agreement["kappa"].isna().tolist() == [True]


def test_skills_are_voted_on_one_by_one():
    said = tags(
        "skills", x=["Sound;size", "order"], y=["sound", "order"], z=["size;sound;font", "order"]
    )
    merged = merge_tags(said)
    assert merged.labels == {"skills": {"0": "Sound;size", "1": "order"}}
    observed, chance = 1 - (2 / 3 + 2 / 3) / 8, (0.5 + 0.5 + 5 / 9 + 13 / 18) / 4
    assert merged.agreement.loc[0, "kappa"] == pytest.approx(
        (observed - chance) / (1 - chance), abs=1e-6
    )


def test_the_widgets_files_and_plain_tables_are_read_alike(tmp_path):
    workspace = Workspace(tmp_path)
    for id_, value in [("1", "inductive"), ("1", "deductive"), ("2", "abductive"), ("2", "")]:
        save_tag(workspace, "mine", id_, "x", "reasoning_type", value)
    folder = workspace.labels / "tags" / "mine"
    (folder / "y.csv").write_text("题号,Type,skills\n1,演绎推理,b; a\n2,n/a,\n", encoding="gb18030")
    (folder / "z.tsv").write_text("Item ID\tlabel\n1\tDeductive reasoning\n")
    (folder / "notes.txt").write_text("not a table")
    found, controls = tags_in_workspace(workspace, "mine")
    assert found.to_numpy().tolist() == [
        ["1", "x", "reasoning_type", "deductive"],
        ["1", "y", "reasoning_type", "deductive"],
        ["1", "y", "skills", "a;b"],
        ["1", "z", "reasoning_type", "deductive"],
    ]
    assert controls.empty


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,field,value\n1,skils,a\n", 'x.csv row 2: field "skils" .* "skills"'),
        ("id,type\n1,deductive\n,inductive\n", "x.csv row 3: the id is empty"),
        ("id,type\n1,deductive;inductive\n", "x.csv row 2: an item has one reasoning type"),
        ("id,remark\n1,hard\n", "x.csv row 2: there is no tag"),
    ],
)
def test_a_bad_tag_file_is_explained(tmp_path, text, message):
    (tmp_path / "x.csv").write_text(text)
    with pytest.raises(UserError, match=message):
        read_tags([tmp_path])


def test_controls_that_disagree_are_refused():
    with pytest.raises(UserError, match='"0" has two verified answers'):
        merge_tags(tags(x="d"), tags(one="d", other="i"))


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("Deductive.", "deductive"),
        ("Answer: **Abductive**", "abductive"),
        ("It could be inductive.\n<category>[Analogical]</category>", "analogical"),
        ("<think>deductive? inductive?</think>abductive", "abductive"),
        ("This is not deductive but inductive.", "inductive"),
        ("类型：类比推理", "analogical"),
        ("Type: inductive\nAnswer: B", "inductive"),
        ("deductive or inductive", ""),
        ("<think>It seems deductive", ""),
        ("nondeductive", ""),
        ("B", ""),
    ],
)
def test_a_taggers_reply_is_read_and_never_guessed(reply, expected):
    assert read_type(reply) == expected


def test_a_reply_that_was_cut_counts_only_if_it_had_decided():
    assert read_type("At first this looks deductive, but", cut=True) == ""
    assert read_type("Type: deductive\nbecause", cut=True) == "deductive"

"""Files as people save them give the same items as a clean one, or a message."""

import datetime
import gzip
import json
import re

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from user_files import as_csv, benchmark_of, items_of, save, save_workbook

from helpers.benchmarks.files import limits
from helpers.benchmarks.files.table_file import read_rows
from helpers.errors import UserError

ROWS = [
    ["id", "question", "answer", "topic"],
    ["007", 'Say "it", please;\nnow', "None", "words"],
    ["7b", "Half, as a fraction?", "1/2", "NA"],
    ["1e3", "Sodium's symbol?", "NA", "words"],
]
RECORDS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
CLEAN, LINES = as_csv(ROWS), "".join(json.dumps(record) + "\n" for record in RECORDS)
FRAME = pd.DataFrame(RECORDS)


def table(path, **keys):
    return [[i.id, i.question, i.answer, i.groups.get("topic")] for i in items_of(path, **keys)]


SAVED = {
    "clean.csv": CLEAN,
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "utf16.txt": as_csv(ROWS, "\t").encode("utf-16"),
    "utf16-unmarked.csv": CLEAN.encode("utf-16-be"),
    "utf32.csv": CLEAN.encode("utf-32"),
    "semicolons.csv": as_csv(ROWS, ";"),
    "hint.csv": "sep=;\n" + as_csv(ROWS, ";"),
    "commas.tsv": CLEAN,
    "mac.csv": CLEAN.replace("\r\n", "\r"),
    "title.csv": "Questions, with answer\n\n,,,\n" + CLEAN + "\n  \n,,,\n",
    "padded.csv": as_csv([["", *row, ""] for row in ROWS]),
    "joined.csv": as_csv([*ROWS[:2], ROWS[0], *ROWS[2:]]),
    "synonyms.csv": as_csv([["Question ID ", "PROBLEM", "correctAnswer", "Topic"], *ROWS[1:]]),
    "fenced.csv": f"```csv\n{CLEAN}```\n",
    "pandas.csv": FRAME.to_csv(),
    "lines.jsonl": LINES.replace("\n", "\r\n\r\n"),
    "lines.json": LINES,
    "array.jsonl": json.dumps(RECORDS, indent=1),
    "fenced.json": f"```json\n{json.dumps(RECORDS)}\n```",
    "wrapped.json": json.dumps({"version": 1, "data": RECORDS}),
    "by-id.json": FRAME.set_index("id").to_json(orient="index"),
    "columns.json": FRAME.to_json(),
    "split.json": FRAME.to_json(orient="split"),
    "lists.json": json.dumps(FRAME.to_dict("list")),
    "items.PARQUET": FRAME.to_parquet(),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_items(tmp_path, name):
    assert table(save(tmp_path, SAVED[name], name)) == ROWS[1:]


def test_a_workbook_is_searched_for_its_table(tmp_path):
    offset = [["Title"], [], *([None, *row] for row in ROWS)]
    assert table(save_workbook(tmp_path / "i.xlsx", notes=[["Read me"]], data=offset)) == ROWS[1:]


def test_two_likely_sheets_need_a_choice(tmp_path):
    path = save_workbook(tmp_path / "i.xlsx", dev=ROWS[:2], test=ROWS)
    with pytest.raises(UserError, match=r'"dev" and "test".*`sheet:`'):
        items_of(path)
    assert table(path, sheet="test") == ROWS[1:]
    with pytest.raises(UserError, match='Did you mean "test"'):
        items_of(path, sheet="tset")


def test_typed_cells_read_as_they_were_typed(tmp_path):
    answers = [12, 0.1 + 0.2, True, datetime.time(4), "a\r\nb"]
    rows = [ROWS[0], *([at, "?", answer] for at, answer in enumerate(answers))]
    items = items_of(save_workbook(tmp_path / "i.xlsx", s=rows))
    assert [item.answer for item in items] == ["12", "0.3", "True", "4:00", "a\nb"]
    assert items[1].id == "1"


def test_a_fraction_that_became_a_date_is_refused(tmp_path):
    rows = [ROWS[0], [], ["a", "Half?", datetime.date(2025, 1, 2)]]
    with pytest.raises(UserError, match=r"i.xlsx row 3: .*date 2025-01-02.*as text"):
        items_of(save_workbook(tmp_path / "i.xlsx", s=rows))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Où est le café, señor Müller?", "cp1252"),
        ("Ação e razão", "cp1252"),
        ("It’s 5 °C – or “cold”, at €3 for ½", "cp1252"),
        ("所有的鸟都会飞，对吗？", "gbk"),
        ("如果 A 是 B 的父亲", "gbk"),
        ("Какой из следующих выводов верен, если все птицы умеют летать? " * 6 + "Да", "cp1251"),
    ],
)
def test_older_encodings_are_recognised(tmp_path, text, encoding):
    path = save(tmp_path, as_csv([ROWS[0], ["1", text, "x"]]), encoding=encoding)
    assert items_of(path)[0].question == text
    assert "is not Unicode" in benchmark_of(path).warnings[0]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("冷", "gbk"),
        ("Привет", "cp1251"),
        ("Która odpowiedź jest właściwa", "cp1250"),
        ("これは何ですか", "cp932"),
        ("다음 중에서 맞는 것은", "cp949"),
        ("下列何者正確", "big5"),
    ],
)
def test_a_guessed_encoding_is_named(tmp_path, text, encoding):
    path = save(tmp_path, as_csv([ROWS[0], ["1", text, "x"]]), encoding=encoding)
    assert re.match(
        "items.csv is not Unicode.* guess .*`encoding:`", benchmark_of(path).warnings[0]
    )
    assert not benchmark_of(path, encoding=encoding).warnings
    assert items_of(path, encoding=encoding)[0].question == text


def test_quotes_in_a_script_s_tsv_are_text(tmp_path):
    path = save(tmp_path, 'id\tquestion\tanswer\n1\t"Up" or "down"?\tup\n', "i.tsv")
    assert items_of(path)[0].question == '"Up" or "down"?'


def test_long_integers_and_half_an_emoji_survive_json(tmp_path):
    line = '{"id": 1, "question": "a\\ud83d", "answer": 1180591620717411303424, "level": NaN}'
    (item,) = items_of(save(tmp_path, line, "i.jsonl"))
    assert (item.question, item.answer, item.groups) == ("a?", str(2**70), {})


HEAD = "id,question,answer\n"
REFUSED = {
    "": "no rows",
    HEAD: "no rows",
    HEAD + "1,Yes, or no?,yes\n": 'row 2: "yes" stands under no heading',
    HEAD + '1,a,b\n2,"open,b\n3,c,d\n': "row 3: a quoted cell is never closed",
    "id,question,result\n1,a,b\n": r'no column "answer" \(found: id, question, result\)',
    "id,question,gold,target\n1,a,b,c\n": 'both "gold" and "target"',
    "id,question,answer,Level,level\n1,a,b,c,d\n": 'two columns are named "level"',
    LINES + '{"id": "9", "quest': "line 4: not valid JSON",
    LINES + "[1]\n": "line 4: this is not a record",
    LINES + '{"id": 1, "id": 2}': 'line 4: the key "id" is given twice',
    LINES + '{"a":' * 101 + "1" + "}" * 101: "line 4: nested deeper than the limit of 100",
    '{"a":' * 100_000: "nested deeper",
    HEAD[:-1] + "".join(f",c{n}" for n in range(2000)) + "\n1,a,b": "limit of 2,000 columns",
    HEAD + "1,a," + "x" * 10_000_001: "row 2: a cell is longer than the limit",
    (HEAD + "1,é,b\n2,é,b\n").encode() + b"3,\xe9,b\n": "line 4: this is not utf-8 text",
    gzip.compress(CLEAN.encode(), mtime=0): "compressed",
    b"PK\x03\x04 cut short": "not a readable workbook",
    b"PAR1 cut short": "not a readable Parquet file",
    bytes(1000): "not a text file",
}


@pytest.mark.parametrize(("content", "message"), REFUSED.items(), ids=REFUSED.values())
def test_what_cannot_be_read_is_named(tmp_path, content, message):
    with pytest.raises(UserError, match=f"^items.csv.*{message}"):
        items_of(save(tmp_path, content))


@pytest.mark.parametrize(
    ("limit", "name"),
    [
        ("FILE_BYTES", "clean.csv"),
        ("LINE_BYTES", "clean.csv"),
        ("WHOLE_BYTES", "wrapped.json"),
        *(("ROWS", name) for name in ["clean.csv", "lines.jsonl", "items.PARQUET"]),
    ],
)
def test_limits_are_held(tmp_path, monkeypatch, limit, name):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(UserError, match=r"(limit of|up to) 2 "):
        items_of(save(tmp_path, SAVED[name], name))


def test_a_cell_in_a_sheet_s_far_corner_is_named(tmp_path):
    import openpyxl

    book = openpyxl.load_workbook(save_workbook(tmp_path / "i.xlsx", s=ROWS))
    book["s"]["XFD1048576"] = "stray"
    book.save(tmp_path / "i.xlsx")
    with pytest.raises(UserError, match='row 1048576: "stray"'):
        items_of(tmp_path / "i.xlsx")


def test_any_table_is_read_under_its_own_headings(tmp_path):
    rows = read_rows(save(tmp_path, "Table 2\nModel;Acc. (%)\nm;12,5\n"))
    assert [(r.place, r.values) for r in rows] == [
        ("items.csv row 3", {"Model": "m", "Acc. (%)": "12,5"})
    ]


CELL = st.text(st.sampled_from("ab ,;\t|\"'\n冷é=\\"), min_size=1).map(lambda text: f"<{text}>")


@given(st.lists(CELL, min_size=1, max_size=4), st.sampled_from(",;\t"), st.booleans())
def test_any_cell_survives_any_separator(tmp_path_factory, cells, delimiter, wide):
    text = as_csv([ROWS[0], *([at, cell, "x"] for at, cell in enumerate(cells))], delimiter)
    path = save(tmp_path_factory.getbasetemp(), text, encoding="utf-16" if wide else "utf-8")
    assert [item.question for item in items_of(path)] == cells


@given(st.sampled_from(sorted(SAVED)), st.integers(0, 400), st.binary(max_size=3), st.booleans())
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, name, at, noise, cut):
    content = SAVED[name] if isinstance(SAVED[name], bytes) else SAVED[name].encode()
    damaged = content[:at] + noise + (b"" if cut else content[at + 1 :])
    try:
        assert items_of(save(tmp_path_factory.getbasetemp(), damaged, name))
    except UserError as error:
        assert str(error).startswith(name)


@pytest.mark.parametrize("text", [",A\nx,50\ny,40\n", "Table 1\n,A,B\nx,50,60\ny,40,45\n"])
def test_a_narrow_table_may_have_a_blank_corner(tmp_path, text):
    assert [row.values["A"] for row in read_rows(save(tmp_path, text))] == ["50", "40"]


def test_a_title_beside_a_narrow_table_is_no_header(tmp_path):
    assert read_rows(save(tmp_path, ",Table 1,\nModel,A,B\nx,5,6\n"))[0].values["A"] == "5"

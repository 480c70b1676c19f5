import csv
import io

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchlib.errors import InputError
from benchlib.spreadsheets import cell
from benchlib.tabular import read_table

EXPECTED = [("a, b", True, "out_of_scope", 1), ("c", False, None, None)]


def read(path):
    return [
        (row.required("task"), row.yes_no("dead_end"), row.scope("label"), row.integer("repeat"))
        for row in read_table(path, ["task", "label"])
    ]


@pytest.mark.parametrize(
    "text",
    [
        'task,dead_end,label,repeat\n"a, b",yes,out_of_scope,1\nc,no,,\n',
        "\ufeffTask;Dead End;LABEL;Repeat;;\r\n\r\na, b;TRUE;Out of scope;1,0;;\r\n;;;\r\nc ;0;N/A\r\n",
        "Results, May\n\ntask\tdead-end\tlabel\trepeat\na, b\t1.0\tOUT-OF-SCOPE\t1\nc\tN\t\t",
        "sep=|\rtask|dead_end|label|repeat\ra, b|y|out_of_scope|1\rtask|dead_end|label|repeat\rc|false||",
    ],
)
def test_text_as_people_save_it(tmp_path, text):
    (tmp_path / "t.csv").write_bytes(text.encode())
    assert read(tmp_path / "t.csv") == EXPECTED


def test_workbooks_and_parquet(tmp_path):
    frame = pd.DataFrame(EXPECTED, columns=["Task", "Dead end", "Label", "Repeat"])
    frame.to_parquet(tmp_path / "t.parquet")
    with pd.ExcelWriter(tmp_path / "t.xlsx") as writer:
        pd.DataFrame({"notes": ["see the next sheet"]}).to_excel(writer, sheet_name="Notes")
        frame.to_excel(writer, sheet_name="Data", startrow=2, startcol=1, index=False)
    assert read(tmp_path / "t.parquet") == read(tmp_path / "t.xlsx") == EXPECTED
    assert [row.line for row in read_table(tmp_path / "t.xlsx", ["task"])] == [4, 5]
    book = openpyxl.load_workbook(tmp_path / "t.xlsx")
    book.copy_worksheet(book["Data"])
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(InputError, match="2 sheets have these columns"):
        read(tmp_path / "t.xlsx")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", b"task;verdict\n", "no column called label; found task, verdict"),
        ("t.csv", b"", "found nothing"),
        ("t.csv", b"task,label,Label\n", "two columns are called 'label'"),
        ("t.csv", b"task,label\n\na,yes\n", "row 3: label is 'yes'; write in_scope or out_of_scope"),
        ("t.csv", b"task,label,dead_end\na,,maybe\n", "row 2: dead_end is 'maybe'; write yes or no"),
        ("t.csv", b"task,label,repeat\na,,1.000\n", "row 2: repeat is '1.000'"),
        ("t.csv", b"task,label\n,in_scope\n", "row 2: task is empty"),
        ("t.csv", b"task,label\na,b,in_scope\n", "row 2: more cells than the header"),
        ("t.csv", b'task,label\n"a,in_scope\nb,in_scope\n', "row 2: unexpected end of data"),
        ("t.csv", "task,label\n".encode("utf-16"), "not UTF-8"),
        ("t.xlsx", b"PK\3\4", "not an xlsx workbook"),
        ("t.parquet", b"PAR1", "not a Parquet file"),
    ],
)
def test_mistakes_are_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        read(tmp_path / name)


@given(st.text('ab=+-@,;|"\n é', min_size=1).map(str.strip).filter(bool), st.sampled_from(",;\t|"))
def test_what_we_write_reads_back(tmp_path_factory, text, separator):
    written = io.StringIO()
    csv.writer(written, delimiter=separator).writerows([["task", "label"], [cell(text), ""]])
    path = tmp_path_factory.getbasetemp() / "written.csv"
    path.write_bytes(written.getvalue().encode())
    assert read(path) == [(text, None, None, None)]


def test_accents_have_one_spelling(tmp_path):
    (tmp_path / "t.csv").write_bytes("task,label\ncaf\u00e9,\ncafe\u0301,\n".encode())
    assert [task for task, *_ in read(tmp_path / "t.csv")] == ["caf\u00e9"] * 2

from calibreport.render.blocks import Cell, Column, Line, Table
from calibreport.render.tables.plain import to_text


def test_a_table_too_wide_for_the_terminal_goes_on_below_with_its_names():
    columns = [
        Column("Rank"),
        Column("Model", kind="name"),
        *(Column(f"Figure {n}") for n in range(6)),
    ]
    table = Table(
        "Title", columns, [Line([Cell("1"), Cell("m"), *(Cell(f"{n}.5") for n in range(6))])]
    )
    narrow = to_text(table, 40)
    assert max(map(len, narrow.splitlines())) <= 40
    assert narrow.count("Model") == 3
    assert [word for word in narrow.split() if word.endswith(".5")] == [f"{n}.5" for n in range(6)]
    assert to_text(table, 200) == to_text(table)

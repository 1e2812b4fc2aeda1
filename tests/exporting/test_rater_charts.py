import openpyxl


def test_bars_rise_from_zero(team, tmp_path):
    team.export(rater_report=tmp_path / "r.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "r.xlsx")["Charts"]
    zeros = [sheet[chart.series[-1].val.numRef.f.split("!")[1].replace("$", "")] for chart in sheet._charts]
    assert [[cell.value for (cell,) in column] for column in zeros] == [[0] * 4] * 3

import re

import pytest

import calibreport


@pytest.fixture
def folder(tmp_path):
    files = {
        "a.csv": "is_correct,said_conf\n1,90\n0,60\n",
        "b.csv": "is_correct,said_conf\n0,70\n1,80\n",
        "wide [1].csv": "x_correct,x_conf,y_correct,y_conf\n1,90,0,70\n0,60,1,80\n",
        "quiz/c.csv": "puzzle_id,correct,conf\n"
        + "".join(f"{n % 10},{n % 3 // 2},80\n" for n in range(20)),
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


def test_what_it_writes_reads_as_no_settings_did(folder, cli):
    before = calibreport.metrics(folder)
    assert cli("init", folder).exit_code == 0
    assert 'field.correct = "{model}_correct"' in (folder / "calibreport.toml").read_text()
    assert calibreport.metrics(folder).equals(before)


def test_it_never_overwrites(folder, cli):
    (folder / "calibreport.toml").write_text("# mine")
    assert cli("init", folder).exit_code == 2
    assert (folder / "calibreport.toml").read_text() == "# mine"


def test_of_several_readings_none_is_set_until_the_user_chooses(folder, cli):
    (folder / "d.csv").write_text("flagged,conf\n1,90\n0,60\n0,60\n")
    assert "calibreport init" in cli("metrics", folder).stderr
    assert "1 choice" in cli("init", folder).stdout
    assert cli("metrics", folder).exit_code == 2
    settings = folder / "calibreport.toml"
    text = settings.read_text()
    chosen = re.search(r"for a wrong answer.*\n((?:# .*\n)+)", text)[1]
    settings.write_text(text.replace(chosen, chosen.replace("# ", "")))
    assert calibreport.metrics(folder).set_index("model").accuracy["d"] == pytest.approx(2 / 3)


def test_options_given_to_it_are_kept(folder):
    calibreport.init(folder, where="model!=a", missing_confidence="1%", skip_invalid=True)
    assert "a" not in set(calibreport.metrics(folder).model)


def test_a_folder_with_no_results_gets_no_file(tmp_path, cli):
    assert cli("init", tmp_path).exit_code == 2
    assert not list(tmp_path.iterdir())


def test_a_choice_for_all_files_is_not_overruled_by_one_files_table(tmp_path, cli):
    for name in ("a.csv", "b.csv"):
        (tmp_path / name).write_text("x_correct,x_conf,y_correct,y_conf\n1,90,0,70\n0,60,1,80\n")
    settings = calibreport.init(tmp_path)
    settings.write_text(settings.read_text().replace('# layout = "{model}"', 'layout = "{model}"'))
    assert sorted(calibreport.metrics(tmp_path).model) == ["a", "a", "b", "b"]

import shutil

import pytest

import earmap
from tests.experiment.people import Listener, exported, log_in
from tests.experiment.test_export import ASKING


def files_with(folder, text):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return [path.name for path in files if text.encode() in path.read_bytes()]


def test_nothing_is_left_of_one_who_withdraws(make_study, make_app, database, inline_helper):
    study = make_study(ASKING, database=database)
    app = make_app(study)
    researcher = log_in(app)
    researcher.post("/admin/codes", codes="zebra-code\nstays")
    gone = Listener(app.test_client(), "zebra-code").finish()
    gone.answer("questionnaire", remark="zebra-remark")
    gone.rate(1, 9)  # a conflict
    Listener(app.test_client(), "stays").finish()
    backup = earmap.back_up(study=study)
    earmap.export(study=study)
    earmap.analyse(study=study)
    assert {backup.name, "participants.csv"} <= set(files_with(study.folder, "zebra"))

    assert "Nothing was erased" in researcher.post("/admin/listeners/L001/erase", confirm="x").text
    assert "L001 is erased" in researcher.post("/admin/listeners/L001/erase", confirm="L001").text
    assert files_with(study.folder, "zebra") == []
    assert files_with(study.report_folder, "L001") == files_with(study.export_folder, "L001") == []
    assert gone.rate(2).status_code == 401
    assert exported(study).groupby("participant").size().to_dict() == {"L002": 6}
    assert exported(study, "conflicts.csv").empty and exported(study, "steps.csv").empty

    restored = make_study(ASKING)
    shutil.copy(backup, restored.database_file)
    assert exported(restored).equals(exported(study))


def test_a_pseudonym_is_not_given_out_again(app, study):
    Listener(app.test_client(), "ann").finish()
    earmap.erase("L001", study=study)
    Listener(app.test_client(), "bob")
    assert list(exported(study, "participants.csv").participant) == ["L002"]
    with pytest.raises(earmap.EarmapError, match="no participant 'ann'"):
        earmap.erase("ann", study=study)


@pytest.mark.parametrize(("erased", "left"), [("L002", []), ("L001", ["L002"])])
def test_a_run_begun_before_a_change_goes_too_but_takes_no_other_with_it(
    make_study, make_app, erased, left
):
    study = make_study()
    Listener(make_app(study).test_client(), "zebra")
    earmap.back_up(study=study)
    (study.folder / "study.toml").write_text("[experiment]\nscale_points = 10")
    client = make_app(earmap.open_study(study.folder)).test_client()
    Listener(client, "Zebra").finish()
    Listener(client, "stays").finish()
    earmap.erase(erased, study=study.folder)
    assert list(exported(study, "participants.csv").participant) == [*left, "L003"]
    assert files_with(study.folder, "zebra") == ["responses.sqlite"] * len(left)

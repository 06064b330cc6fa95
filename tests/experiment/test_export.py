import pandas as pd
import pytest

import earmap
from tests.experiment.people import Listener, log_in

ASKING = """
[experiment]
practice_trials = 1
after = [{kind = "questionnaire", questions = [{name = "remark", type = "text", text = "Well?"}]}]
"""


def read(study, name, folder=""):
    return pd.read_csv(study.export_folder / folder / name, dtype=str, keep_default_na=False)


def test_the_export_holds_the_answers_and_reads_back_with_no_option(make_study, make_app, run):
    study = make_study(ASKING, ["01", "NA", "Flûte", "=1+1"])
    client = make_app(study).test_client()
    ann = Listener(client, "=Müller")
    for index in range(7):
        ann.rate(index, index + 1, replays=index % 2)
    ann.answer("questionnaire", remark='@cmd, "quoted"\nand more')
    Listener(client, "bob").rate(1, 9)
    assert "1 finished, 1 unfinished" in run("export", "--study", study.folder)

    ratings = read(study, "ratings.csv").query("participant == 'L001'")
    assert list(ratings.similarity) == list("234567")
    assert list(ratings.dissimilarity) == list("765432") and list(ratings.replays) == list("101010")
    assert list(ratings.response_ms) == [str(800 + index) for index in range(1, 7)]
    assert {*ratings.a, *ratings.b} == {"01", "NA", "Flûte", "'=1+1"}
    assert list(read(study, "practice.csv").similarity) == ["1"]
    people = read(study, "participants.csv")
    assert list(people.code) == ["'=Müller", "bob"]
    assert people.remark[0] == '\'@cmd, "quoted"\nand more'
    assert (study.export_folder / "participants.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with_code = [file.name for file in study.export_folder.glob("*") if b"bob" in file.read_bytes()]
    assert with_code == ["participants.csv"]

    again = earmap.read_ratings(study.export_folder / "ratings.csv")
    assert again.stimuli == ["01", "=1+1", "Flûte", "NA"]
    assert list(again.frame.dissimilarity) == list(earmap.study_ratings(study).frame.dissimilarity)
    assert again.left_out == {"L002": "did not finish"}


def test_simulated_listeners_are_never_pooled_and_replace_no_real_results(make_study, make_app):
    study = make_study(stimuli=5)
    earmap.simulate(study=study, listeners=3)
    with pytest.raises(earmap.EarmapError, match="add --simulated"):
        earmap.export(study=study)
    Listener(make_app(study).test_client(), "ann").finish()
    earmap.export(study=study)
    real = earmap.analyse(study=study)
    earmap.export(study=study, simulated=True)
    pilot = earmap.analyse(study=study, simulated=True)
    assert set(read(study, "ratings.csv").participant) == {"L001"}
    assert set(read(study, "ratings.csv", "simulated").status) == {"simulated"}
    assert (real.results["listeners"], pilot.results["listeners"]) == (1, 3)
    assert pilot.folder == real.folder / "simulated"
    assert "are simulated" in pilot.page.read_text("utf-8")
    assert "are simulated" not in real.page.read_text("utf-8")


def test_simulated_ratings_follow_the_sounds_and_the_seed(make_study):
    study = make_study(stimuli=8)

    def simulated(seed):
        result = earmap.simulate(study=study, listeners=6, seed=seed)
        assert result.ratings == 6 * 28
        return earmap.study_ratings(study, simulated=True).frame

    first = simulated(1)
    steps = (first.a.str[-1].astype(int) - first.b.str[-1].astype(int)).abs()
    assert first.dissimilarity.corr(steps) > 0.5
    assert list(simulated(1).dissimilarity) == list(first.dissimilarity)
    assert list(simulated(2).dissimilarity) != list(first.dissimilarity)


def test_an_excluded_listener_is_exported_but_not_analysed(app, study, inline_helper):
    for code in ("ann", "bob"):
        Listener(app.test_client(), code).finish()
    researcher = log_in(app)
    assert "Give a reason" in researcher.post("/admin/listeners/L002/exclude", reason=" ").text
    researcher.post("/admin/listeners/L002/exclude", reason="fire alarm")
    earmap.export(study=study)
    assert set(read(study, "ratings.csv").query("participant == 'L002'").status) == {"excluded"}
    left_out = earmap.study_ratings(study).left_out
    assert left_out == {"L002": "excluded by the experimenter: fire alarm"}
    assert earmap.study_ratings(study, include=["excluded"]).listeners == ["L001", "L002"]
    researcher.post("/admin/listeners/L002/include")
    assert earmap.study_ratings(study).listeners == ["L001", "L002"]


def test_a_change_of_wording_is_recorded_and_the_methods_say_what_happened(make_study, make_app):
    study = make_study("[experiment]\npractice_trials = 2")
    Listener(make_app(study).test_client(), "ann").finish()
    settings = study.folder / "study.toml"
    settings.write_text('[experiment]\npractice_trials = 2\ninstructions = "Be quick."')
    Listener(make_app(study.folder).test_client(), "bob").finish()
    settings.write_text("[experiment]\npractice_trials = 10")
    assert "changed during the study" in earmap.export(study=study.folder).notes[0]
    told = read(study, "participants.csv").merge(read(study, "wordings.csv"))
    assert list(told.query("setting == 'instructions'").value) == ["", "Be quick."]
    results = earmap.analyse(study=study.folder).results
    assert "saw 2 versions" in results["notes"][0]
    assert "After 2 practice trials" in results["methods"]

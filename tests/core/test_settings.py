import re

import pytest

import earmap
from earmap_core.settings import Settings
from earmap_core.settings.template import described, sections


def test_the_template_holds_every_default(tmp_path, run):
    run("init", "--study", tmp_path)
    path = tmp_path / "study.toml"
    assert earmap.open_study(tmp_path).settings == Settings()
    text = re.sub(r"^# (\w+ = [^.])", r"\1", path.read_text("utf-8"), flags=re.MULTILINE)
    path.write_text(text, "utf-8")
    settings = earmap.open_study(tmp_path).settings
    assert settings.model_dump() == Settings().model_dump()
    assert {"scale_points", "practice_trials"} <= settings.experiment.model_fields_set


def test_every_setting_is_described():
    assert all(text for _, section in sections() for _, _, text in described(section))


def test_init_never_overwrites_settings(tmp_path, run):
    (tmp_path / "study.toml").write_text("seed = 5")
    assert "left as it is" in run("init", "--study", tmp_path, ok=False)
    assert earmap.open_study(tmp_path).settings.seed == 5


def test_the_study_is_the_current_folder_only_if_that_has_settings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert earmap.open_study().folder == tmp_path / "instance"
    (tmp_path / "study.toml").touch()
    assert earmap.open_study().folder == tmp_path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_settings_as_notepad_saves_them(tmp_path, encoding):
    (tmp_path / "study.toml").write_bytes('title = "Flûte à bec"\r\n'.encode(encoding))
    assert earmap.open_study(tmp_path).settings.title == "Flûte à bec"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[experiment]\nscale_point = 7", "scale_point is not a setting.*experiment.scale_points"),
        ("scale_points = 7", "Did you mean experiment.scale_points"),
        ('[experiment]\nscale_points = "7"', "experiment.scale_points: .*integer.*'7'"),
        ("seed = true", "seed: .*integer"),
        ("[features]\nframe_ms = nan", "features.frame_ms"),
        ("\nseed = ", "not valid TOML.*"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, text, message):
    (tmp_path / "study.toml").write_text(text)
    with pytest.raises(earmap.EarmapError, match=message):
        earmap.open_study(tmp_path)

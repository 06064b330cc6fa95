"""The `earmap` command as a process of its own."""

import errno
import os
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import earmap
from tests.experiment.servers import wait_until
from tests.report.panels import panel, saved
from tests.support import ROOT

SCRIPT = str(Path(sysconfig.get_path("scripts"), "earmap"))
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals or resource limits")


def started(*words, **options):
    return subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)


def test_help_loads_no_numerical_library():
    script = """
import sys
from earmap.cli import cli
for words in (["--help"], ["tags", "--help"], ["analyze", "--help"]):
    cli(words, standalone_mode=False)
print(sorted({"numpy", "pandas", "pydantic", "flask"} & set(sys.modules)))
"""
    output = started(sys.executable, "-c", script, check=True).stdout
    assert "simulate" in output and "moods" in output and output.endswith("[]\n")


def test_every_public_name_loads_and_is_documented():
    manual = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    for name in earmap.__all__:
        assert getattr(earmap, name).__doc__ and f"`{name}" in manual, name


@pytest.mark.parametrize("name", ["analysis", "experiment"])
def test_a_users_script_with_the_name_of_our_package(tmp_path, name):
    (tmp_path / f"{name}.py").write_text("import earmap\nearmap.plan(stimuli=9)\n")
    for command in ([SCRIPT], [sys.executable, "-m", "earmap"]):
        assert "12 listeners" in started(*command, "plan", "--stimuli", 9, cwd=tmp_path).stdout
    error = started(sys.executable, f"{name}.py", cwd=tmp_path).stderr
    assert f"{name}.py hides earmap's own package" in error and "Rename it" in error


def test_nothing_depends_on_the_locales_encoding(tmp_path):
    ratings = saved(panel(["Señal", "Flûte", "尺八", "Ω", "e"], 4), tmp_path)
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    options = {"cwd": tmp_path, "env": os.environ | ascii_only, "check": True}
    started(SCRIPT, "analyse", ratings, "--out", "out", **options)
    for file in ("report.html", "dissimilarity.csv"):
        assert "尺八" in (tmp_path / "out" / file).read_text(encoding="utf-8")


@posix_only
def test_ctrl_c_leaves_the_earlier_report(tmp_path, run):
    out = tmp_path / "out"
    run("analyse", saved(panel(3, 2), tmp_path), "--out", out)
    before = {path: path.read_bytes() for path in out.rglob("*") if path.is_file()}
    command = [SCRIPT, "analyse", saved(panel(40, 10), tmp_path), "--out", out]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, process_group=0) as process:
        wait_until((out / ".earmap-staging").exists, "the work to begin")
        os.killpg(process.pid, signal.SIGINT)
        assert process.communicate()[1].strip() == "Stopped. Earlier results are as they were."
    assert process.returncode == 130
    assert {path: path.read_bytes() for path in out.rglob("*") if path.is_file()} == before


@pytest.mark.parametrize(
    ("code", "cause"), [(errno.ENOSPC, "disk is full"), (errno.EROFS, "read-only")]
)
def test_a_disk_that_cannot_be_written_is_one_message(run, tmp_path, monkeypatch, code, cause):
    def refuse(path, *_, **__):
        raise OSError(code, os.strerror(code), str(path))

    monkeypatch.setattr(Path, "write_text", refuse)
    output = run("init", "--study", tmp_path, ok=False)
    assert cause in output and str(tmp_path / "study.toml") in output


@pytest.mark.parametrize("command", ["analyse", "export", "serve", "simulate"])
def test_a_mistyped_study_is_not_taken_for_an_empty_one(run, tmp_path, command):
    assert "There is no study at" in run(command, "--study", tmp_path / "timbr", ok=False)
    assert not list(tmp_path.iterdir())

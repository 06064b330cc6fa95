import httpx
import numpy as np
import pandas as pd
import soundfile

import earmap
from tests.experiment.people import Listener


def test_100_stimuli_go_through_build_serve_simulate_and_analyse(run, serve, tmp_path):
    folder, sounds = tmp_path / "study", tmp_path / "sounds"
    sounds.mkdir(), folder.mkdir()
    rng, time_s = np.random.default_rng(0), np.arange(11_025) / 44_100
    for number in range(100):
        tone = np.sin(2 * np.pi * 200 * 2 ** rng.uniform(0, 5) * time_s)
        noisy = tone + 10 ** rng.uniform(-3, -0.5) * rng.normal(size=len(tone))
        soundfile.write(sounds / f"{number}.wav", 0.2 * noisy * np.hanning(len(tone)), 44_100)
    (folder / "study.toml").write_text("[experiment]\nminutes_per_listener = 10\n")
    assert "100 stimuli" in run("build", "--ready", sounds, "--study", folder)

    server = serve(earmap.open_study(folder))
    with httpx.Client(base_url=server.url, trust_env=False) as client:
        listener = Listener(client, "ann").finish()
        assert len(listener.run["trials"]) == 146 and listener.stage() == "finished"
    assert "2,860 ratings" in run("simulate", "--study", folder)

    report = earmap.analyse(study=folder, simulated=True)
    assert (report.results["estimate"], report.results["verdict"]) == ("model", "structured")
    assert report.results["rated_pairs"] < 0.6 * 4950
    assert "too many to draw" in report.page.read_text(encoding="utf-8")
    matrix = pd.read_csv(report.folder / "dissimilarity.csv", index_col=0)
    assert matrix.shape == (100, 100) and matrix.notna().all(axis=None)
    found = {row["feature"] for row in report.results["correlates"] if abs(row["r"]) > 0.6}
    assert "centroid_mean" in found

"""Who counts in an analysis. Everyone left out is listed with the reason."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import pandas as pd

from analysis.ratings import Ratings
from earmap_core.errors import EarmapError, name_some
from earmap_core.tables import header_key

REASONS = {
    "unfinished": "did not finish",
    "failed_screen": "failed a screening step",
    "excluded": "excluded by the experimenter",
    "withdrawn": "withdrew",
    "simulated": "simulated",
    "preview": "a preview run",
}
INCLUDABLE = ("unfinished", "failed_screen", "excluded")

_NOT_REAL = ("simulated", "preview")
# Other tools' words for the same states.
_SYNONYMS = {
    **dict.fromkeys(["complete", "completed", "done", "ok", "approved", "included"], "finished"),
    **dict.fromkeys(["incomplete", "timed_out", "returned", "abandoned"], "unfinished"),
    **dict.fromkeys(["rejected", "exclude"], "excluded"),
    **dict.fromkeys(["failed", "screened_out"], "failed_screen"),
}


def select_ratings(
    frame: pd.DataFrame,
    *,
    span: float | None = None,
    simulated: bool = False,
    include: Collection[str] = (),
) -> Ratings:
    """Keep the participants who count, by the frame's `status` column if it has one.

    Finished participants count, and those with a status in `include`. With `simulated`, only
    simulated listeners and preview runs do. An `exclusion_reason` column is quoted.
    """
    if unknown := set(include) - set(INCLUDABLE):
        raise EarmapError(f"Cannot include {name_some(unknown)}; choose {name_some(INCLUDABLE)}.")
    status = _statuses(frame)
    counted = status.isin(_NOT_REAL if simulated else ["finished", *include])
    left_out = {}
    for row in frame.assign(status=status)[~counted].drop_duplicates("participant").itertuples():
        reason = REASONS.get(row.status, "a real listener, in an analysis of simulated ones")
        detail = getattr(row, "exclusion_reason", "")
        has_detail = isinstance(detail, str) and detail
        left_out[row.participant] = f"{reason}: {detail}" if has_detail else reason
    if not counted.any():
        raise EarmapError(_why_none_count(set(status), simulated))
    _refuse_other_sounds(frame[counted])
    return Ratings(frame[counted].reset_index(drop=True), span, left_out, simulated=simulated)


def without_listeners(ratings: Ratings, reasons: Mapping[str, str]) -> Ratings:
    """Leave out the named participants too, each with a reason."""
    if unknown := set(reasons) - {*ratings.listeners, *ratings.left_out}:
        raise EarmapError(
            f"There is no participant {name_some(sorted(unknown))} to exclude. "
            f"The participants are {name_some(ratings.listeners)}. "
            "In a study, the export's participants.csv gives each code's pseudonym."
        )
    kept = ratings.subset(~ratings.frame["participant"].isin(list(reasons)))
    if kept.frame.empty:
        raise EarmapError("That excludes every participant, so nothing is left to analyse.")
    return replace(kept, left_out={**reasons, **ratings.left_out})


def _refuse_other_sounds(frame: pd.DataFrame) -> None:
    """earmap's own ratings say which sound each name stood for."""
    if not {"a_sha256", "b_sha256"} <= set(frame):
        return
    hashes = pd.concat([frame.set_index(side)[f"{side}_sha256"] for side in "ab"])
    sounds = hashes[hashes != ""].groupby(level=0).nunique()
    if (sounds > 1).any():
        raise EarmapError(
            f"{name_some(sounds.index[sounds > 1])} were different sounds for different listeners, "
            "so their ratings cannot be pooled. Analyse each build of the stimuli on its own."
        )


def _statuses(frame: pd.DataFrame) -> pd.Series:
    everyone_counts = pd.Series("finished", index=frame.index)
    if "status" not in frame:
        return everyone_counts
    # A cell is empty where the row comes from a file without this column.
    written = frame["status"].fillna("")
    meaning = {word: _SYNONYMS.get(header_key(word), header_key(word)) for word in written.unique()}
    unknown = [word for word, meant in meaning.items() if meant not in (*REASONS, "finished", "")]
    if len(unknown) == sum(map(bool, meaning)):
        return everyone_counts  # a column about something else, such as musicians' status
    if unknown:
        raise EarmapError(
            f"The status column holds {name_some(unknown)}, so it is unclear who counts. "
            f"Use {name_some(['finished', *INCLUDABLE])}, or rename the column."
        )
    return written.map(meaning).replace("", "finished")


def _why_none_count(statuses: set[str], simulated: bool) -> str:
    if simulated:
        return "There are no simulated ratings here. Run `earmap simulate`, or drop --simulated."
    remedies = [f"--include {status}" for status in INCLUDABLE if status in statuses]
    if statuses & set(_NOT_REAL):
        remedies.append("--simulated")
    hint = f" To analyse the ratings that there are, add {' or '.join(remedies)}."
    return "No real listener has finished yet." + (hint if remedies else "")

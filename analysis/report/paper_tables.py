"""Tables rounded and captioned as a paper has them, for the page and for LaTeX."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from analysis.explanation import Acoustics
from analysis.feature_names import FEATURE_LABELS
from analysis.perceptual_map import PerceptualMap
from analysis.report.contents import Contents, Section
from analysis.report.words import UNKNOWN, number, probability, stars

_TOP_CORRELATES = 5
_TOP_ROWS = 8
_MOST_LISTENERS = 80
_VERDICTS = {
    "structured": "structured",
    "unstructured": "no better than chance",
    "unreliable": "too little agreement",
    "no_map": "no map",
}


@dataclass(frozen=True, eq=False)
class PaperTable:
    caption: str
    cells: pd.DataFrame
    """All text. A column that no row has a value for is not there."""
    text_columns: tuple[str, ...]
    """These are set flush left, and the numbers flush right."""


def paper_tables(section: Section, contents: Contents) -> dict[str, PaperTable]:
    tables: dict[str, PaperTable] = {}
    if section.analysis.map:
        tables.update(_fit_tables(section.analysis.map, modelled=bool(section.analysis.estimate)))
    if section.acoustics:
        tables.update(_feature_tables(section.acoustics))
    if section is contents.whole:
        tables.update(_listener_tables(contents))
        tables.update(_group_tables(contents))
    return {name: table for name, table in tables.items() if not table.cells.empty}


def _fit_tables(mapped: PerceptualMap, *, modelled: bool) -> Iterator[tuple[str, PaperTable]]:
    scree = mapped.scree.set_index("dimensions")
    fits = [
        {
            "Dimensions": str(count),
            "Stress-1": number(fit.stress1, 4),
            "Squared": number(fit.normalised_stress, 4),
            "Fitted to means": number(scree["stress1"][count] if modelled else None, 4),
            "If shuffled": number(scree["random_mean"][count], 4),
        }
        for count, fit in mapped.fits.items()
    ]
    caption = (
        "Stress-1 of the maps. Older software gives the square, normalised stress, as “stress”."
    )
    yield "fit", _table(caption, fits)
    shares = mapped.fullest.stress_per_stimulus
    worst = [
        {"Stimulus": name}
        | {
            f"{count}-D (%)": number(fit.stress_per_stimulus[name], 1)
            for count, fit in mapped.fits.items()
        }
        for name in shares[shares > 0].nlargest(5).index
    ]
    caption = f"The largest shares of the stress. An even share is {100 / len(shares):.1f}%."
    yield "stress_per_stimulus", _table(caption, worst, "Stimulus")


def _feature_tables(acoustics: Acoustics) -> Iterator[tuple[str, PaperTable]]:
    ranked = acoustics.correlations.dropna(subset="r").sort_values(["dimension", "p"])
    correlates = [
        {
            "Dimension": str(row.dimension),
            "Feature": FEATURE_LABELS[row.feature],
            "r": number(row.r),
            "": stars(row.p),
            "95% CI": f"{number(row.ci_low)} to {number(row.ci_high)}",
            "p": probability(row.p),
            "q": probability(row.q),
        }
        for row in ranked.groupby("dimension").head(_TOP_CORRELATES).itertuples()
    ]
    caption = (
        "The strongest correlations of features with the dimensions of the 3-D map. Stars mark p "
        f"below 0.05, 0.01 and 0.001. Judge by q, which allows for all {len(ranked)} tests."
    )
    yield "correlations", _table(caption, correlates, "Dimension", "Feature", "")
    arrows = [
        {"Feature": FEATURE_LABELS[row["feature"]], "R": number(row["r"])}
        | {f"Dim. {n}": number(row[f"dim{n}"]) for n in (1, 2, 3)}
        | {"p": probability(row["p"]), "q": probability(row["q"])}
        for row in acoustics.arrows.dropna(subset="r").head(_TOP_ROWS).to_dict("records")
    ]
    caption = (
        "The features that the 3-D map accounts for best, and the direction in which each rises. "
        "The multiple correlation R does not depend on how the map is turned."
    )
    yield "arrows", _table(caption, arrows, "Feature")
    if regression := acoustics.regression:
        rows = [
            {"Dimension": str(n), "Cross-validated R²": number(r2)}
            for n, r2 in enumerate(regression.r2, 1)
        ]
        caption = (
            f"Predicting the dimensions from the features' principal components, in "
            f"{regression.folds} folds. An R² of 0 or less is no prediction."
        )
        yield "regression", _table(caption, rows)
        components = [
            {
                "Component": str(n),
                "Variance (%)": number(100 * share, 1),
                "Highest loadings": ", ".join(
                    f"{FEATURE_LABELS[feature]} {number(regression.loadings[name][feature])}"
                    for feature in regression.loadings[name].abs().nlargest(2).index
                ),
            }
            for n, (name, share) in enumerate(regression.explained_variance.head(5).items(), 1)
        ]
        caption = "The first principal components of the standardised features."
        yield "pca", _table(caption, components, "Highest loadings")


def _listener_tables(contents: Contents) -> Iterator[tuple[str, PaperTable]]:
    table, left_out = contents.listeners, contents.whole.analysis.ratings.left_out
    caption = "Checks on each listener, made before anyone was excluded by a flag."
    if len(table) > _MOST_LISTENERS:
        caption = f"Checks on some of the {len(table):,} listeners; tables/listeners.csv has all."
        table = table.sort_values(["flagged", "r_with_rest"], ascending=[False, True]).head(20)
    checks = [
        {
            "Listener": row.participant,
            "Trials": f"{row.trials:,}",
            "r with the rest": number(row.r_with_rest),
            "Alpha if dropped": number(row.alpha_if_dropped, 3),
            "Repeat error (%)": number(100 * row.repeat_error, 0),
            "Identical apart": f"{row.identical_missed} of {row.identical_pairs}"
            if row.identical_pairs
            else UNKNOWN,
            "Same answer (%)": number(100 * row.same_answer_share, 0),
            "Drift (%)": number(100 * row.drift, 0),
            "Median time (ms)": number(row.median_response_ms, 0),
        }
        for row in table.itertuples()
    ]
    yield "listeners", _table(caption, checks if len(checks) > 1 else [], "Listener")
    flags = [
        {"Listener": row.participant, "Why": row.reasons}
        for row in contents.listeners.query("flagged").itertuples()
        if row.participant not in left_out
    ]
    yield "flagged", _table("Flagged, and still counted.", flags, "Listener", "Why")
    reasons = [{"Listener": name, "Why": why} for name, why in left_out.items()]
    yield "left_out", _table("Left out of the analysis.", reasons, "Listener", "Why")


def _group_tables(contents: Contents) -> Iterator[tuple[str, PaperTable]]:
    rows = []
    for section in contents.groups:
        analysis = section.analysis
        fits, agreement = analysis.map.fits if analysis.map else {}, analysis.reliability
        rows.append(
            {
                "Group": str(section.group),
                "Listeners": str(analysis.coverage.listeners),
                "Stimuli": str(len(analysis.observed)),
                "Reliability": number(agreement.value if agreement else None, 3),
                **{f"{n}-D": number(fits[n].stress1 if n in fits else None, 3) for n in (2, 3)},
                "p": probability(analysis.structure_p if fits else None),
                "Verdict": _VERDICTS[analysis.verdict],
            }
        )
    caption = f"The groups by {contents.by}, with Stress-1 and the corrected permutation test."
    yield "groups", _table(caption, rows, "Group", "Verdict")
    pairs = [
        {"Groups": f"{row.first}, {row.second}", "Pairs": f"{row.pairs:,}"}
        | {"r": number(row.r), "p": probability(row.p)}
        for row in contents.comparisons.itertuples()
    ]
    caption = (
        "Correlations between the groups' mean ratings. A small p means that the groups differ "
        "more than random groups of the same listeners."
    )
    yield "group_comparisons", _table(caption, pairs, "Groups")


def _table(caption: str, rows: list[dict[str, str]], *text_columns: str) -> PaperTable:
    cells = pd.DataFrame(rows)
    return PaperTable(caption, cells.loc[:, (cells != UNKNOWN).any()], text_columns)

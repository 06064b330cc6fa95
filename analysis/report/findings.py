"""The findings in plain words. Every claim of the report is made here."""

from collections.abc import Iterator

from analysis.explanation import Acoustics, TagLink
from analysis.feature_names import FEATURE_LABELS
from analysis.groups import column_of_sets
from analysis.recipe import SIGNIFICANCE, Analysis
from analysis.reliability import Reliability
from analysis.report.contents import Contents, Section
from analysis.report.words import counted, listed, number, p_is

SIMULATED = "These ratings are simulated or from preview runs. They are not results from listeners."

# An order effect is one more look at the same ratings, so it has to be clearer to be mentioned.
_ORDER_SIGNIFICANCE = 0.005
_MOST_SUGGESTED_SETS = 30
_USUAL_CORRELATES = {
    "centroid_mean": "brightness as spectral centroid",
    "attack_time_mean": "attack time",
}


def headline(analysis: Analysis) -> str:
    who = "simulated listeners" if analysis.ratings.simulated else "listeners"
    if analysis.no_map_reason:
        return analysis.no_map_reason
    if analysis.verdict == "unreliable" and analysis.reliability is None:
        return f"Whether the {who} agree cannot be checked, so the space is not to be trusted."
    if analysis.verdict == "unreliable":
        return f"The {who} do not agree enough, so the space is not to be trusted."
    if analysis.verdict == "unstructured":
        return "The map fits no better than chance allows, so the space is not to be trusted."
    if analysis.reliability:
        return f"The {who} agree, and their ratings have a spatial structure."
    return "The ratings have a spatial structure."


def report_findings(contents: Contents) -> list[str]:
    """The sentences that open the report, its headline first."""
    return [
        *section_findings(contents.whole, suggest_groups=not contents.by),
        *_groups(contents),
        *_listeners(contents),
    ]


def section_findings(section: Section, *, suggest_groups: bool = False) -> list[str]:
    analysis = section.analysis
    sentences = [headline(analysis)]
    if suggest_groups and 1 < len(analysis.coverage.sets) <= _MOST_SUGGESTED_SETS:
        column = column_of_sets(analysis.ratings, analysis.coverage.sets)
        sentences.append(f"To get a map of each set, analyse again with --by {column}.")
    sentences += [_design(analysis), *_barely_rated(analysis), _agreement(analysis)]
    sentences += [*_fit(analysis), *_order(analysis)]
    if section.acoustics and analysis.verdict == "structured":
        sentences += _acoustics(section.acoustics)
    if section.tag_link:
        sentences.append(_tags(section.tag_link))
    return sentences


def reliability_in_words(reliability: Reliability) -> str:
    low, high = (number(bound, 3) for bound in reliability.ci)
    return f"{reliability.method} = {number(reliability.value, 3)}, 95% CI {low} to {high}"


def _design(analysis: Analysis) -> str:
    coverage = analysis.coverage
    pairs = counted(coverage.pairs, "pair")
    if coverage.rated_pairs < coverage.pairs:
        pairs = f"{coverage.rated_pairs:,} of the {pairs}"
    elif coverage.pairs > 1:
        pairs = f"{'all' if coverage.share_rated == 1 else 'the'} {pairs}"
    pairs += f" of {len(coverage.counts):,} stimuli"
    if coverage.listeners == 1:
        return f"There is one set of ratings, for {pairs}."
    who = counted(coverage.listeners, "simulated " * analysis.ratings.simulated + "listener")
    shared = "" if coverage.share_rated == 1 else " between them"
    if analysis.estimate is None:
        return f"{who} rated {pairs}{shared}. Each dissimilarity is their plain mean."
    return (
        f"{who} rated {pairs}{shared}. The dissimilarities are estimated by a model, "
        "but the map is judged only against the plain means."
    )


def _barely_rated(analysis: Analysis) -> Iterator[str]:
    counts = analysis.coverage.counts.sum()
    if rare := list(counts.index[10 * counts <= counts.median()]):
        yield f"Hardly rated, so placed by little: {listed(rare)}. Check for a misspelt name."


def _agreement(analysis: Analysis) -> str:
    reliability, enough = analysis.reliability, analysis.settings.min_reliability
    if reliability is None:
        if analysis.coverage.listeners == 1:
            return "Agreement between listeners cannot be checked on one listener or a mean matrix."
        return "Agreement cannot be checked: listeners share too few pairs whose ratings vary."
    if reliability.p > SIGNIFICANCE:
        grade = "no better than chance"
    elif reliability.value < enough:
        grade = f"below the {enough:g} that a map needs"
    else:
        grade = "high" if reliability.value >= 0.9 else "adequate"
    where = " within the sets" if len(analysis.coverage.sets) > 1 else ""
    sentence = f"Agreement{where} is {grade}: {reliability_in_words(reliability)}."
    if analysis.half_map_agreement is None:
        return sentence
    return (
        f"The plain mean of a single pair is uncertain: {reliability_in_words(reliability)}. "
        "A map pools many pairs, and the maps from two halves of the listeners correlate at "
        f"r = {number(analysis.half_map_agreement)}, where {enough:g} is needed."
    )


def _fit(analysis: Analysis) -> Iterator[str]:
    if analysis.map is None:
        return
    fits, scree = analysis.map.fits, analysis.map.scree.set_index("dimensions")
    stresses = listed(f"{number(fit.stress1, 3)} in {count}-D" for count, fit in fits.items())
    if analysis.estimate:
        direct = listed(number(scree["stress1"][count], 3) for count in fits)
        stresses += f" for the model's maps. Maps fitted to the plain means reach {direct}"
    shuffled = listed(number(scree["random_mean"][count], 3) for count in fits)
    corrected = f", corrected for {analysis.tests} analyses" if analysis.tests > 1 else ""
    yield (
        f"Stress-1 is {stresses}, against {shuffled} for the same ratings shuffled among the "
        f"pairs (permutation test, {p_is(analysis.structure_p)}{corrected})."
    )
    if analysis.verdict != "structured" and len(analysis.observed) < 8:
        yield "So few stimuli fit a map well whatever their ratings, which makes the test weak."


def _order(analysis: Analysis) -> Iterator[str]:
    order = analysis.order
    if order.first_sound_p is not None and order.first_sound_p < _ORDER_SIGNIFICANCE:
        yield (
            f"Ratings depended on which sound came first ({p_is(order.first_sound_p)}). "
            "The map averages the two orders."
        )
    if order.drift and order.drift_p is not None and order.drift_p < _ORDER_SIGNIFICANCE:
        yield (
            f"Pairs were rated {number(abs(order.drift))} points "
            f"{'less' if order.drift > 0 else 'more'} alike at the end of a run than at its "
            f"start ({p_is(order.drift_p)})."
        )


def _acoustics(acoustics: Acoustics) -> Iterator[str]:
    if acoustics.claimed_correlations.empty:
        yield "No acoustic feature correlates with a dimension once the many tests are allowed for."
        yield from _usual_correlates(acoustics)
        return
    for dimension in sorted(acoustics.correlations["dimension"].unique()):
        rows = acoustics.claimed_correlations.query(f"dimension == {dimension}").head(3)
        named = listed(
            f"{_in_words(row.feature)} (r = {number(row.r)}, {p_is(row.q, 'q')})"
            for row in rows.itertuples()
        )
        subject = f"Dimension {dimension}{' of the 3-D map' * int(dimension == 1)}"
        yield f"{subject} goes with {named or 'no feature, once the many tests are allowed for'}."
    if not acoustics.claimed_arrows.empty:
        best = acoustics.claimed_arrows.nlargest(4, "r").itertuples()
        named = listed(f"{_in_words(row.feature)} (R = {number(row.r)})" for row in best)
        yield f"However the map is turned, it accounts best for {named}."
    yield from _usual_correlates(acoustics)
    if acoustics.regression:
        shares = listed(
            f"{max(r2, 0):.0%} of dimension {n}" for n, r2 in enumerate(acoustics.regression.r2, 1)
        )
        yield f"For stimuli held out of the fit, the features together predict {shares}."


def _usual_correlates(acoustics: Acoustics) -> Iterator[str]:
    """The two that every study of timbre is asked about, whether or not they lead."""
    fitted = acoustics.arrows.dropna(subset="r").set_index("feature")
    found: list[str] = []
    not_found: list[str] = []
    for feature, name in _USUAL_CORRELATES.items():
        if feature in fitted.index:
            row, claimed = fitted.loc[feature], feature in {*acoustics.claimed_arrows["feature"]}
            words = f"{name} (R = {number(row['r'])}, {p_is(row['q'], 'q')})"
            (found if claimed else not_found).append(words)
    parts = [
        *[f"accounts for {listed(found)}"] * bool(found),
        *[f"is not shown to account for {' or '.join(not_found)}"] * bool(not_found),
    ]
    if parts:
        yield f"Of the usual correlates of timbre, the map {', but '.join(parts)}."


def _in_words(feature: str) -> str:
    """`Spectral flux (SD)` reads as `variation in spectral flux`."""
    label = FEATURE_LABELS[feature].removesuffix(" (M)")
    label = label if label[1].isupper() else label[0].lower() + label[1:]
    return f"variation in {label.removesuffix(' (SD)')}" if label.endswith(" (SD)") else label


def _tags(link: TagLink) -> str:
    test = f"Mantel r = {number(link.test.r)}, {p_is(link.test.p)}"
    if link.claimed:
        return f"Clusters that lie further apart in tag space were heard as less alike ({test})."
    return f"Distances in tag space are not shown to predict what was heard ({test})."


def _groups(contents: Contents) -> Iterator[str]:
    if not contents.groups:
        return
    doubtful = [str(g.group) for g in contents.groups if g.analysis.verdict != "structured"]
    total = len(contents.groups)
    yield (
        f"By “{contents.by}” there {'is' if total == 1 else 'are'} {counted(total, 'group')}, "
        f"analysed below, of which {total - len(doubtful)} can be trusted as a map."
        + (f" These cannot: {listed(doubtful)}." if 0 < len(doubtful) < total else "")
    )
    for row in contents.comparisons[contents.comparisons["p"] <= SIGNIFICANCE].itertuples():
        yield (
            f"The groups {row.first} and {row.second} agree less than random groups of the same "
            f"listeners would (r = {number(row.r)}, {p_is(row.p)})."
        )


def _listeners(contents: Contents) -> Iterator[str]:
    left_out, table = contents.whole.analysis.ratings.left_out, contents.listeners
    flagged = [name for name in table["participant"][table["flagged"]] if name not in left_out]
    if flagged:
        yield f"Flagged by the checks on listeners, but still counted: {listed(flagged)}."
    if left_out:
        yield f"Left out, for the reasons listed under Listeners: {listed(left_out)}."

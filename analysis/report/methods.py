"""The methods paragraph, from what was really done."""

from collections.abc import Iterator

from analysis.perceptual_map import PerceptualMap
from analysis.reliability import CRONBACH
from analysis.report.contents import Contents, Section
from analysis.report.findings import SIMULATED
from analysis.report.words import counted, listed
from earmap_core import __version__


def methods_paragraph(contents: Contents) -> str:
    whole, settings = contents.whole, contents.background.settings
    # Where the whole has no map, the groups' maps were all made in one way.
    mapped = next((each for each in contents.sections if each.analysis.map), whole)
    sentences = [
        *[SIMULATED] * contents.simulated,
        *contents.background.procedure,
        *_ratings(contents),
        *_matrix(contents),
        *(_scaling(mapped.analysis.map, mapped) if mapped.analysis.map else []),
        *_features(mapped, contents),
        *_tags(mapped),
        f"The analysis was made with earmap {__version__} and the seed {settings.seed}.",
    ]
    return " ".join(sentences)


def _ratings(contents: Contents) -> Iterator[str]:
    analysis = contents.whole.analysis
    ratings, coverage = analysis.ratings, analysis.coverage
    who = f" by {coverage.listeners:,} listeners" if coverage.listeners > 1 else ""
    yield (
        f"The analysis rests on {counted(len(ratings.frame), 'rating')}{who} of "
        f"{counted(coverage.rated_pairs, 'pair')} of {len(coverage.counts):,} stimuli."
    )
    if ratings.left_out:
        verb = "was" if len(ratings.left_out) == 1 else "were"
        yield f"{counted(len(ratings.left_out), 'further participant')} {verb} left out."
    if contents.groups:
        yield (
            f"The ratings were also analysed for each value of “{contents.by}”, with the "
            f"permutation tests Bonferroni-corrected for {analysis.tests} analyses."
        )


def _matrix(contents: Contents) -> Iterator[str]:
    analyses = [section.analysis for section in contents.sections]
    methods = {each.reliability.method for each in analyses if each.reliability}
    if analyses[0].coverage.listeners > 1:
        yield (
            "Each listener's ratings of a pair were averaged over repeats and both orders; "
            "practice trials and identical pairs were not used."
        )
    if CRONBACH in methods:
        yield "Cronbach's alpha (pingouin) took listeners as items and pairs as cases."
    if methods - {CRONBACH}:
        yield (
            "Where listeners rated different pairs, reliability was the consistency ICC of a "
            "pair's mean, from two-way variance components (Henderson's method III) and the "
            "harmonic mean of the ratings per pair."
        )
    modelled = [each.estimate is not None for each in analyses if each.map]
    if any(modelled):
        yield (
            f"Dissimilarities{'' if all(modelled) else ' of incomplete designs'} were estimated "
            "by a model that allows for each listener's offset, range and noise and borrows "
            "strength from the geometry, without acoustic features. Stress and all tests of the "
            "fit used the plain means, each weighted by its listeners in an incomplete design."
        )
    if not (modelled and all(modelled)) and analyses[0].coverage.listeners > 1:
        which = "Other dissimilarities" if any(modelled) else "Dissimilarities"
        yield f"{which} were plain means over listeners."


def _scaling(mapped: PerceptualMap, section: Section) -> Iterator[str]:
    fit, test = mapped.fits[2], mapped.structure
    equal = section.analysis.coverage.complete or section.analysis.estimate
    weighted = "" if equal else ", with pairs weighted by listeners"
    yield (
        f"Maps in {listed(map(str, mapped.fits))} dimensions were fitted by multidimensional "
        f"scaling (SMACOF, {fit.level} level{weighted}), as the best of {mapped.starts} starts, "
        f"and turned to principal axes. Stress-1 in {counted(test.dimensions, 'dimension')} was "
        f"tested against {test.permutations:,} permutations of the dissimilarities."
    )
    if mapped.regions:
        yield (
            f"The 95% confidence regions come from {mapped.regions.resamples:,} bootstrap "
            "samples of the listeners, after Procrustes alignment."
        )
    if mapped.indscal:
        yield "Individual differences were fitted by INDSCAL in 2 dimensions."


def _features(section: Section, contents: Contents) -> Iterator[str]:
    if section.features is None:
        return
    frames = contents.background.settings.features
    yield (
        f"{section.features.shape[1]} acoustic features, with MIRtoolbox's definitions as a guide, "
        f"were measured at {section.features.attrs['sample_rate']:,} Hz in frames of "
        f"{frames.frame_ms:g} ms with {frames.overlap:.0%} overlap."
    )
    if section.acoustics:
        yield (
            "Each was correlated with the dimensions of the 3-D map (Pearson, with "
            "Benjamini-Hochberg q values) and fitted to the map by linear regression."
        )
    if section.acoustics and section.acoustics.regression:
        yield (
            "The dimensions were predicted by ridge regression on the features' principal "
            f"components, in {section.acoustics.regression.folds}-fold cross-validation."
        )


def _tags(section: Section) -> Iterator[str]:
    if section.tag_link:
        yield (
            "Distances between the clusters in tag space were compared with the mean ratings by "
            f"a one-sided Mantel test with {section.tag_link.test.permutations:,} permutations."
        )

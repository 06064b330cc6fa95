"""The 52 features, in the order of their columns, and what to call them."""


def _mean_and_sd(name: str, words: str) -> dict[str, str]:
    return {f"{name}_mean": f"{words} (M)", f"{name}_sd": f"{words} (SD)"}


FEATURE_LABELS = {
    **_mean_and_sd("rms", "RMS energy"),
    **_mean_and_sd("attack_time", "Attack time"),
    "fluctuation_peak_hz": "Fluctuation peak rate",
    "fluctuation_peak_magnitude": "Fluctuation peak size",
    "fluctuation_centroid": "Fluctuation centroid",
    **_mean_and_sd("pitch", "Pitch"),
    **_mean_and_sd("chroma_centroid", "Chromagram centroid"),
    "collapsed_entropy": "Collapsed-spectrum entropy",
    **_mean_and_sd("roughness", "Roughness"),
    **_mean_and_sd("inharmonicity", "Inharmonicity"),
    **_mean_and_sd("brightness110", "Brightness above 110 Hz"),
    **_mean_and_sd("brightness1500", "Brightness above 1500 Hz"),
    **_mean_and_sd("centroid", "Spectral centroid"),
    **_mean_and_sd("zerocross", "Zero crossings"),
    **_mean_and_sd("spread", "Spectral spread"),
    **_mean_and_sd("skewness", "Spectral skewness"),
    **_mean_and_sd("kurtosis", "Spectral kurtosis"),
    **_mean_and_sd("spectral_entropy", "Spectral entropy"),
    **_mean_and_sd("flux", "Spectral flux"),
    **_mean_and_sd("flatness", "Spectral flatness"),
    **_mean_and_sd("irregularity", "Irregularity"),
    **{
        column: words
        for number in range(1, 8)
        for column, words in _mean_and_sd(f"mfcc{number}", f"MFCC {number}").items()
    },
}

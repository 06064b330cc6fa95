"""The largest inputs that earmap accepts. Each is far above real use."""

from earmap_core.errors import EarmapError

MAX_STIMULI = 500
MAX_RATED_STIMULI = 2_000
MAX_SCALED_ITEMS = 5_000
MAX_LISTENERS = 20_000
MAX_TRACKS = 500_000
MAX_VOCABULARY = 1_000_000
MAX_CLUSTERED_TAGS = 10_000
MAX_TABLE_BYTES = 500_000_000
MAX_TABLE_COLUMNS = 2_000
MAX_WORKBOOK_BYTES = 200_000_000
MAX_SETTINGS_BYTES = 1_000_000
MAX_SONG_S = 3 * 3600
MAX_SOUND_S = 600
MAX_SAMPLE_RATE = 768_000
MAX_CHANNELS = 64
MAX_DECODED_SAMPLES = 500_000_000
MAX_RANKED_SONGS = 200_000
MAX_SET_S = 3600
MAX_PAIR_FILE_BYTES = 20_000_000_000
MAX_TRIALS = 10_000
MAX_REQUEST_BYTES = 65_536
MAX_CODE_LIST_BYTES = 2_000_000


def check_limit(amount: float, limit: int, *, of: str, source: object) -> None:
    """Refuse an input past a limit; `of` names the unit, such as "stimuli"."""
    if amount > limit:
        raise EarmapError(f"{source} has {amount:,.0f} {of}; earmap takes at most {limit:,}.")

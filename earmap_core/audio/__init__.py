"""Finding, reading and writing audio. Samples are float32 `[frames, channels]`, full scale 1."""

from earmap_core.audio.finding import (
    AUDIO_SUFFIXES,
    find_audio,
    find_file,
    is_stray,
    sound_name,
    text_name,
)
from earmap_core.audio.quiet import quiet_decoders
from earmap_core.audio.reading import (
    Audio,
    AudioFile,
    AudioInfo,
    audio_info,
    open_audio,
    read_audio,
)
from earmap_core.audio.samples import pcm_bytes, resample, to_mono, wav_bytes, write_pcm

__all__ = [
    "AUDIO_SUFFIXES",
    "Audio",
    "AudioFile",
    "AudioInfo",
    "audio_info",
    "find_audio",
    "find_file",
    "is_stray",
    "open_audio",
    "pcm_bytes",
    "quiet_decoders",
    "read_audio",
    "resample",
    "sound_name",
    "text_name",
    "to_mono",
    "wav_bytes",
    "write_pcm",
]

"""What all parts share: settings, readers of tables, tags and audio, errors and progress."""

__version__ = "0.1.0"

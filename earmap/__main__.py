import sys

from earmap.cli import main

if __name__ == "__main__":
    if not sys.flags.safe_path:
        # `python -m` looks in the current folder first, where an analysis.py would hide ours.
        sys.path.append(sys.path.pop(0))
    main()

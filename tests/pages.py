"""What every page must meet."""

import os
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe

SIZES = {"phone": (320, 640), "tablet": (768, 1024), "desktop": (1280, 800)}


def check_page(page, name):
    """No sideways scrolling, no axe violation. EARMAP_SCREENSHOTS names a folder for pictures."""
    for size, (width, height) in SIZES.items():
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate("document.documentElement.scrollWidth") <= width, (name, size)
        if folder := os.environ.get("EARMAP_SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{name}-{size}.png"), full_page=True)
        if size == "phone":
            results = Axe().run(page)
            assert not results.violations_count, results.generate_report()

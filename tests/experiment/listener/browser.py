"""A listener in a real browser, and a tap on what the browser plays."""

from pathlib import Path

from playwright.sync_api import expect

PATIENCE_MS = 25_000
QUICK = "[experiment]\npause_ms = 20\n"
NO_PRACTICE = QUICK + "practice_trials = 0\n"
TAP = Path(__file__).with_name("tap.js")

expect.set_options(timeout=PATIENCE_MS)


class Listener:
    def __init__(self, page, url):
        self.page, self.url = page, url
        page.set_default_timeout(PATIENCE_MS)

    def open(self, path="/"):
        self.page.goto(self.url + path)
        return self

    def another_tab(self):
        return Listener(self.page.context.new_page(), self.url).open()

    def at(self, name):
        """Wait for the page of that name, and give it."""
        found = self.page.locator(f"[data-page={name}]")
        found.wait_for()
        return found

    def press(self, name, button=None):
        """Wait for a page and press its main button, or the one with that text."""
        found = self.at(name)
        (found.get_by_text(button, exact=True) if button else found.locator(".primary")).click()

    def type_code(self, code="P01"):
        self.at("code").locator("input").fill(code)
        self.page.keyboard.press("Enter")

    def begin(self, code="P01"):
        self.open().type_code(code)
        self.press("instructions")
        return self

    def ready(self):
        """Wait until an answer is asked for, and give the progress line."""
        self.page.wait_for_function("() => document.querySelector('.cue.ready')")
        return self.page.inner_text("#progress")

    def rate(self, *ratings):
        for rating in ratings:
            self.ready()
            self.page.keyboard.press(str(rating))

    def waiting_answers(self):
        keys = self.page.evaluate("Object.keys(localStorage)")
        return sum(key.startswith("earmap:answer:") for key in keys)

    def delivered(self):
        self.page.wait_for_function(
            "() => !Object.keys(localStorage).some((key) => key.startsWith('earmap:answer:'))",
            polling=20,
        )

    def notices(self, words):
        expect(self.page.locator("#notice")).to_contain_text(words)

from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe

PHONE = {"width": 375, "height": 740}


def assert_accessible(page):
    """No serious or critical axe finding."""
    page.wait_for_load_state()
    findings = [
        (violation["id"], [node["html"] for node in violation["nodes"]])
        for violation in Axe().run(page).response["violations"]
        if violation["impact"] in ("serious", "critical")
    ]
    assert findings == [], findings


def assert_fits(page):
    """The page does not scroll sideways."""
    page.wait_for_load_state()
    overflow = page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")
    assert overflow <= 0, f"{page.url} is {overflow} px too wide"


@contextmanager
def time_stopped(page):
    """For what a page shows for only a few seconds, which a busy machine would miss."""
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    yield
    page.clock.resume()

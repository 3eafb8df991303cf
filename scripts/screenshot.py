"""Takes the README's picture. Run it from the project's root: python -m scripts.screenshot"""

from tests.browser.driver import App, chromium, serve

with chromium() as browser, serve() as address:
    app = App(browser, f"{address}/alignment", viewport={"width": 1366, "height": 1180})
    app.page.wait_for_timeout(2000)
    app.page.screenshot(path="docs/alignment.png")

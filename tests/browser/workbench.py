"""A server of the test's own, and the steps that many tests take on its page."""

import subprocess
from pathlib import Path

from harness import BINARIES, BrowserTest
from selenium.webdriver import Keys

SUMMARY_CELL = "#records .ag-row [col-id=summary]"


class WorkbenchTest(BrowserTest):
    def serve(self, *flags: str) -> None:
        words = [str(BINARIES / "dart-agent"), "serve", "--listen", "127.0.0.1:0", *flags]
        self.server = subprocess.Popen(
            words, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        )
        self.enterContext(self.server)
        self.addCleanup(self.server.terminate)
        assert self.server.stdout
        self.driver.get(self.server.stdout.readline().strip())
        self.see("h1", "Runs")

    def only_run(self) -> Path:
        (log,) = [*self.folder.glob("out/*/audit.jsonl"), *self.folder.glob("out/web/*/audit.jsonl")]
        return log.parent

    def open_run(self) -> None:
        self.click("#run-list td a")
        self.see(".verdict")

    def follow_job(self) -> None:
        self.see("#job-log", "Why:")
        self.see("#job-state", "The run is sealed")
        self.press("Open the run")
        self.see(".verdict")

    def tab(self, name: str) -> None:
        self.press(name, "#tabs")
        self.see("#tabs [aria-current]", name)

    def search(self, text: str) -> None:
        self.paste("Search", text)
        self.control("Search").send_keys(Keys.ENTER)

    def see_count(self, words: str) -> None:
        self.until(lambda: self.all("#count", words, whole=True), f"the count {words!r}")

    def see_rows(self, count: int, summary: str) -> None:
        """The grid draws its rows a moment after the count is shown."""
        self.until(lambda: len(self.all(SUMMARY_CELL, summary)) == count, f"{count} rows with {summary!r}")

    def open_record(self, summary: str) -> None:
        self.click(SUMMARY_CELL, summary)
        self.see("#record .fields", summary)

    def open_finding(self, title: str) -> None:
        self.click("#findings a", title)
        self.see("#finding h1", title)

    def confirm(self, verb: str) -> None:
        self.press(verb)
        self.see_no("dialog")

    def assert_verifies(self) -> None:
        """The run on disk is whole, and ends where the page says."""
        self.see("#sealing", "Sealed")
        head = self.see("#sealing span").get_attribute("title") or ""
        self.audit("verify", str(self.only_run()), "--expect-head", head)

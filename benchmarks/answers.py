#!/usr/bin/env python3
"""Time what a person or a model waits for on a finished run: tool calls and the report.

It needs Playwright and Chromium, and works on a copy of the run.
Exit 0 when each target holds.
"""

import argparse
import shutil
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright
from tool_calls import time_calls

MAX_MS = {"tool": 200, "report": 2000}
MAX_REPORT_MB = 5


def time_report(report: Path) -> float:
    with sync_playwright() as playwright:
        offline = ["--disable-background-networking", "--disable-component-update"]
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=offline).new_page()
        started = time.perf_counter()
        page.goto(report.as_uri())
        page.evaluate("new Promise(requestAnimationFrame)")
        return (time.perf_counter() - started) * 1000


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("--bin", type=Path, required=True)
    args = parser.parse_args()
    agent = args.bin / "dart-agent"
    with tempfile.TemporaryDirectory() as work:
        run = Path(shutil.copytree(args.run, Path(work) / "run"))
        report = time_report(run / "report.html")
        calls, size = time_calls(agent, run), (run / "report.html").stat().st_size / 1e6
    took = {"tool": calls.median, "report": report}
    rows = calls.each | {
        "The first call": calls.first,
        "The median tool call": took["tool"],
        f"Opening the report of {size:.1f} MB": report,
    }
    print("| | Milliseconds |\n|---|--:|", *(f"| {name} | {ms:.0f} |" for name, ms in rows.items()), sep="\n")
    return int(size > MAX_REPORT_MB or any(took[name] > most for name, most in MAX_MS.items()))


if __name__ == "__main__":
    sys.exit(main())

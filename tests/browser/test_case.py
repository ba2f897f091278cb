"""A whole case, worked through the page as an analyst would."""

import json

from samples import HOSTILE, SHOWN, hostile_log
from selenium.webdriver import Keys
from workbench import SUMMARY_CELL, WorkbenchTest

BRIEF = """lead: The shares cannot be opened.
indicator_files: [known.txt]
questions: [Who did it?]
"""
RULE = """title: A scanner of our own list was run
id: 7f0c7c52-1d0e-4a55-9d5e-0c1f6f1f2a10
logsource: {product: windows, category: process_creation}
detection: {selection: {Image|endswith: netscan.exe}, condition: selection}
level: medium
"""
# The graph is a canvas, so only the library knows where a node is.
NODE_OFFSET = """const { cy } = arguments[0]._cyreg;
const { x, y } = cy.nodes().filter((it) => it.data("entity")?.value === arguments[1]).renderedPosition();
return [x - cy.width() / 2, y - cy.height() / 2].map(Math.round);"""


class CaseTest(WorkbenchTest):
    def test_a_bundled_case_from_the_form_to_the_bundle(self) -> None:
        self.serve()
        self.start_with_a_brief_and_a_rule()
        self.read_the_story()
        self.explore_the_graph()
        self.narrow_the_timeline()
        self.bookmark_by_keyboard()
        self.conclude()
        self.decide_a_proposal()
        self.mark_the_source_benign_and_back()
        self.take_it_away()
        self.assert_verifies()
        self.agent("replay", str(self.only_run()))

    def start_with_a_brief_and_a_rule(self) -> None:
        self.fill("Your name", "Kim")
        self.press("New analysis")
        self.control("A bundled case").click()
        self.click(".case", "the administrator's password is guessed from the internet")
        files = [("Brief", "brief.yaml", BRIEF), ("Indicator lists", "known.txt", "198.51.100.7\n")]
        for label, name, content in [*files, ("Sigma rules", "scan.yml", RULE)]:
            (self.folder / name).write_text(content, encoding="utf-16")
            self.control(label).send_keys(str(self.folder / name))
        self.fill("Case name", "Shares")
        self.press("Analyze")
        self.follow_job()

    def read_the_story(self) -> None:
        self.see(".verdict h1", "Compromised")
        self.see(".lead", "was guessed from “203.0.113.126”")
        for fact in ["2025-03-01 01:28:13", "FILE17", "Administrator"]:
            self.see("dd", fact)
        self.see("li", "No Sysmon log")
        self.see("section", "The lead: The shares cannot be opened.")

    def explore_the_graph(self) -> None:
        self.tab("Graph")
        self.see(".entities a", "rclone.exe")
        graph = self.see("#graph")
        offset = self.script(NODE_OFFSET, graph, "203.0.113.126")
        self.point_at(graph, *offset)
        self.see("#entity h1", "203.0.113.126")
        self.press("Trace from it")
        self.see("#trace", "rclone.exe")
        self.press("Show its records")
        self.see_count("42 records")
        self.press("Clear all")
        self.see_count("1,340 records")

    def narrow_the_timeline(self) -> None:
        self.press("Kind")
        self.click(".menu .check", "Security")
        self.see_count("73 records")
        self.keys(Keys.ESCAPE)
        self.press("In the incident")
        self.see_no("#count", "73")
        self.drag(self.see(".timeline:not([aria-busy]) #histogram"), -640, -500)
        self.see("#conditions", "Time 2025-03-01 01:3")
        self.see_no(SUMMARY_CELL, "vssadmin")

        self.press("Stack")
        self.choose("Stack by", "Process")
        self.click("#stack button", "netscan.exe")
        self.see_count("1 record")
        self.press("Stack")
        self.open_record("netscan.exe")
        self.see("#record", "A scanner of our own list was run")
        self.press("Columns")
        self.click(".menu .check", "Parent")
        self.see("#records [col-id=parent]", "cmd.exe")
        self.keys(Keys.ESCAPE)

        self.press("Saved")
        self.fill("Name of the search", "The scan" + Keys.ENTER)
        self.press("Clear all")
        self.see_count("1,340 records")
        self.see("#sealing", "Sealed")
        self.press("Saved")
        self.press("The scan")
        self.see_count("1 record")
        self.assertIn("netscan.exe", self.download("CSV", ".csv").read_text())
        self.press("Trace")
        self.see("#trace", "logged on by Remote Desktop")
        self.tab("Tables")
        self.see(".ag-cell", "by Remote Desktop")
        self.press("Programs")
        self.see(".ag-cell", "procdump64.exe")

    def bookmark_by_keyboard(self) -> None:
        self.keys("4")
        self.see_count("1 record")
        self.press("Clear all")
        self.press("Close the record")
        self.keys("/", "vssadmin create", Keys.ENTER)
        self.see_count("5 records")
        self.see_rows(5, "create shadow")
        self.keys(Keys.ARROW_DOWN, Keys.ENTER)
        self.see("#record .fields", "create shadow")
        self.keys("s")
        self.see("#records .starred")
        self.keys("j", Keys.SPACE, "j", Keys.SPACE)
        self.see("#selection", "2 selected")
        self.keys("t")
        self.fill("Tag", "Backup" + Keys.ENTER)
        self.see_no("dialog")
        self.driver.refresh()
        self.press("Starred")
        self.see_count("1 record")
        self.press("Tag", ".search")
        self.click(".menu .check", "backup")
        self.see_count("2 records")
        self.see_rows(2, "create shadow")

    def conclude(self) -> None:
        for box in self.all("#records .ag-row .ag-selection-checkbox"):
            box.click()
        self.see("#selection", "2 selected")
        self.press("Make a finding")
        self.fill("Title", "A shadow copy was made by evil.exe")
        self.press("Make the finding")
        self.see("dialog [role=alert]", '"evil.exe" is not in the cited records')
        self.fill("Title", "A shadow copy was made by vssadmin.exe")
        self.confirm("Make the finding")
        self.see("#about-run", "14 findings")
        self.click("#records .labels", "F-014")
        self.see("#record", "F-014")
        self.press("Note")
        self.fill("Note", "Asked the backup team, ticket 4711.")
        self.confirm("Save the note")
        self.see("#record", "Noted by Kim: Asked the backup team")

        self.press("F-014")
        self.see("#finding", "Made by the analyst Kim")
        self.keys("e")
        self.choose("Severity", "Low")
        self.fill("Title", "The nightly backup ran vssadmin.exe")
        self.confirm("Save the change")
        self.see("#finding h1", "The nightly backup")
        self.see("#finding", "Amended (severity low, new title) by Kim")

    def decide_a_proposal(self) -> None:
        run = str(self.only_run())
        found = json.loads(self.agent("call", "search_records", '{"text": "clerk11", "limit": 1}', run))
        cited = [{"audit_id": found["audit_id"], "ref": found["records"][0]["ref"]}]
        claim = {"title": "A clerk logged on", "description": "", "severity": "medium", "confidence": 0.5}
        self.agent(
            "call", "submit_finding", json.dumps(claim | {"status": "confirmed", "evidence": cited}), run
        )
        self.tab("Case")
        self.driver.refresh()
        self.click(".notice a", "F-015")
        self.see("#finding .badge", "Proposed")
        self.keys("A")
        self.see("#finding .badge", "Accepted")
        self.see("#finding", "confirmed")
        self.see_no("#about-run", "proposed")

    def mark_the_source_benign_and_back(self) -> None:
        self.tab("Case")
        self.press("203.0.113.126")
        self.press("Mark as benign")
        self.fill("Why", "Our own scanner.")
        self.confirm("Mark and trace again")
        self.see("#entity", "Marked as benign")
        self.tab("Findings")
        self.see("#findings .fallen", "was guessed")
        self.tab("Graph")
        self.press("Mark as the intruder's")
        self.confirm("Mark and trace again")
        self.tab("Findings")
        self.see("#findings a:not(.fallen)", "was guessed")
        self.tab("History")
        self.see("tr", "Our own scanner.")

    def take_it_away(self) -> None:
        self.tab("Export")
        head = self.text("#head")
        self.assertIn("203.0.113.126", self.download("Indicators", "Shares-indicators.csv").read_text())
        self.audit("verify", str(self.download("Bundle", ".tar.gz")), "--expect-head", head)
        here = self.driver.current_url
        self.driver.get(self.download("HTML", "report.html").as_uri())
        self.see(".notice", head)
        self.see("#findings", "The nightly backup ran vssadmin.exe")
        self.see("#N-001", "Asked the backup team")
        self.driver.get(here)

    def test_markup_in_evidence_notes_and_file_names_stays_text(self) -> None:
        name = "<img src=x onerror=alert(1)> журнал 日志 100%4.json"
        (self.folder / name).write_text(hostile_log())
        self.serve()
        self.paste("Your name", "<b>Kim</b>")
        self.press("New analysis")
        self.control("A log, archive or image").send_keys(str(self.folder / name))
        self.press("Analyze")
        self.follow_job()
        self.assertEqual([path.name for path in self.folder.glob("out/uploads/*/*")], [name])
        self.see("#about-run", name)

        self.tab("Findings")
        self.paste("Note", HOSTILE)
        self.press("Add the note")
        self.see("#finding", f"Annotated by <b>Kim</b>: {SHOWN}")
        self.press("Show its record")
        self.open_record(SHOWN)
        self.assertEqual(len(self.all("#record .fields a", SHOWN)), 7)
        self.see("#record", name)
        self.search(SHOWN)
        self.all("#record [aria-label='Show as a column']")[-1].send_keys(Keys.ENTER)
        self.see("#records .ag-header-cell", "<img_src=x")
        self.see_count("1 record")
        self.press("Account")
        self.see(".menu .check", SHOWN)
        for tab, selector in [
            ("Graph", ".entities a"),
            ("Tables", "#count"),
            ("History", "td"),
            ("Case", "dd"),
        ]:
            self.assertEqual(self.driver.find_elements("css selector", "img, b b"), [])
            self.tab(tab)
            self.see(selector, "" if tab == "Tables" else "onerror=alert(1)")
        self.assert_verifies()

    def test_every_view_fits_a_phone(self) -> None:
        self.agent("analyze", "--case", "self-evaluation/case-07", "--out", "out/run")
        self.resize(380, 760)
        self.serve()
        self.open_run()
        overflow = "return ['view', 'bar'].map((id) => document.getElementById(id).scrollWidth)"
        last_parts = [
            ".events",
            "#graph canvas",
            "#finding",
            ".ag-cell",
            ".ag-cell",
            "#answer td",
            ".empty",
            "#head",
        ]
        for number, selector in enumerate(last_parts, start=1):
            self.keys(str(number))
            self.see(f"#tabs a:nth-child({number})[aria-current]")
            self.see(selector)
            self.assertLessEqual(max(self.script(overflow)), 380, selector)

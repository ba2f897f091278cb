const byId = (id) => document.getElementById(id);
const search = byId("search");
const AROUND_MILLISECONDS = 120_000;
const state = { run: null, filter: {}, offset: 0, page: 0, asked: 0, analyst: "", events: null };

// Evidence only ever becomes text nodes, with control, direction-changing and invisible characters spelled out.
const visible = (text) => String(text ?? "").replace(/(?!\r?\n| )[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]/gu, (mark) => `\\u{${mark.codePointAt(0).toString(16)}}`);
const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value));
const words = (name) => name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");

function make(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children.map((child) => (child instanceof Node ? child : visible(child))));
  return made;
}

async function ask(path, body, method = body ? "POST" : "GET") {
  const response = await fetch(path, { method, body: body instanceof File ? body : JSON.stringify(body) });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

// Wraps a handler so that its failure is shown on the page.
const guarded = (handle) => async (event) => {
  if (event?.type === "submit") event.preventDefault();
  byId("problem").hidden = true;
  try {
    await handle(event);
  } catch (error) {
    Object.assign(byId("problem"), { textContent: visible(error.message), hidden: false });
  }
};

async function showHome() {
  const home = await ask("home");
  const rows = home.runs.map(({ id, folder, summary }) => make("tr", {},
    make("td", {}, summary ? make("a", { href: `#run/${id}` }, summary.case_id) : ""),
    make("td", {}, summary ? make("span", { className: `level ${summary.verdict}` }, words(summary.verdict)) : "Not finished"),
    make("td", {}, summary?.counts.findings),
    make("td", {}, make("code", {}, folder))));
  byId("runs").replaceChildren(...(rows.length ? rows : [make("tr", {}, make("td", { colSpan: 4 }, "There are no runs yet."))]));
  byId("start-case").elements.case.replaceChildren(...home.cases.map((name) => make("option", {}, name)));
  byId("start-path").hidden = !home.evidence;
  byId("paths").replaceChildren(...(home.evidence ?? []).map((value) => make("option", { value })));
  state.largestUpload = home.largest_upload;
  byId("start-upload").querySelector("output").value = `Up to ${(home.largest_upload / 2 ** 20).toLocaleString("en")} MiB`;
}

function showJob(number) {
  const log = byId("job-log");
  log.replaceChildren();
  byId("job-run").hidden = true;
  byId("job-state").textContent = "Analyzing…";
  state.events = new EventSource(`jobs/${number}`);
  state.events.onerror = () => { byId("job-state").textContent = "The connection to the analysis was lost"; };
  state.events.onmessage = ({ data }) => {
    const { line, ended, run } = JSON.parse(data);
    if (ended) {
      state.events.close();
      byId("job-state").textContent = run ? "The run is sealed" : "The analysis failed";
      Object.assign(byId("job-run"), { href: `#run/${run}`, hidden: !run });
    } else {
      log.append(`${visible(line)}\n`);
      log.scrollTop = log.scrollHeight;
    }
  };
}

async function showRun(id) {
  state.run = id;
  byId("answer").replaceChildren();
  await showFindings();
  await find({});
}

async function showFindings(opened) {
  const { assessment, custody, findings, findings_left_out: leftOut, origin } = await ask(`runs/${state.run}`);
  const verdict = byId("verdict");
  verdict.className = `verdict ${assessment.verdict}`;
  verdict.querySelector("h1").textContent = words(assessment.verdict);
  verdict.querySelector(".statement").textContent = visible(assessment.statement);
  byId("case").textContent = visible(`Case ${custody.case_id} · All times are UTC`);
  byId("head").textContent = origin.head;
  byId("report").href = `runs/${state.run}/report`;
  const shown = findings.map(({ finding, provenance }) => findingView(finding, provenance, custody.reviews.filter((review) => review.finding === finding.id), finding.id === opened));
  byId("findings").replaceChildren(...shown, leftOut ? `${leftOut} more are in findings.json.` : shown.length ? "" : "There are no findings.");
}

function findingView(finding, provenance, reviews, open) {
  const form = byId("review").content.firstElementChild.cloneNode(true);
  form.elements.analyst.value = state.analyst;
  form.onsubmit = guarded(async ({ submitter }) => {
    state.analyst = form.elements.analyst.value;
    form.inert = true;
    const review = { finding: finding.id, decision: submitter.value, analyst: state.analyst, note: form.elements.note.value };
    await ask(`runs/${state.run}/reviews`, review).finally(() => { form.inert = false; });
    await showFindings(finding.id);
  });
  const decision = reviews.findLast((review) => review.decision !== "annotated")?.decision;
  const refs = finding.evidence.map((cited) => cited.record.ref);
  return make("details", { className: "finding", open },
    make("summary", {}, make("span", { className: "id" }, finding.id), " ", make("span", { className: `level ${finding.severity}` }, finding.severity), " ",
      make("b", {}, finding.title), make("span", { className: "quiet small" }, finding.proposed_status ? "proposed" : finding.status.replace("false_positive", "withdrawn"), decision ? ` · ${decision} by an analyst` : "")),
    make("p", {}, finding.description),
    make("p", { className: "quiet small" }, provenance),
    make("p", {}, make("button", { hidden: !refs.length, onclick: guarded(() => jumpTo({ refs })) }, "Show its records")),
    ...reviews.map((review) => make("p", {}, `${words(review.decision)} by ${review.analyst}${review.note && ": "}${review.note}`)),
    form);
}

async function find(filter, offset = 0) {
  const asked = ++state.asked;
  byId("count").value = "Searching…";
  const { total, rows, page } = await ask(`runs/${state.run}/search`, { filter, offset }).finally(() => { byId("count").value = ""; });
  if (asked !== state.asked) return;
  Object.assign(state, { filter, offset, page });
  for (const input of search.querySelectorAll("input")) input.value = filter[input.name] ?? "";
  byId("count").value = total ? `Records ${offset + 1} to ${offset + rows.length} of ${total.toLocaleString("en")}${filter.refs ? " that the finding cites" : ""}` : "No record matches.";
  byId("previous").disabled = offset === 0;
  byId("next").disabled = offset + page >= total;
  byId("rows").replaceChildren(...rows.map(recordView));
}

async function jumpTo(filter) {
  await find(filter);
  byId("timeline").scrollIntoView();
}

function recordView(row) {
  const fields = Object.entries(JSON.parse(row.fields)).map(([name, value]) => [name, asText(value)]);
  const gist = row.command_line ?? row.path ?? row.address ?? row.process ?? fields.slice(row.event_id ? 5 : 0).map(([, value]) => value).join(" ");
  const shifted = (by) => new Date(Date.parse(row.time) + by).toISOString();
  const around = () => jumpTo({ host: row.host ?? undefined, from: shifted(-AROUND_MILLISECONDS), to: shifted(AROUND_MILLISECONDS) });
  const pivot = (text) => make("button", { title: "Search for this value", onclick: guarded(() => jumpTo({ text })) }, text);
  return make("details", { className: row.rules ? "record hit" : "record" },
    make("summary", {}, make("time", {}, row.time?.slice(0, 19).replace("T", " ") ?? "no time"), " ",
      make("b", {}, (row.channel ?? row.artifact).replace(/^Microsoft-Windows-|\/Operational$/g, ""), " ", row.event_id), " ", make("code", {}, gist.slice(0, 300))),
    make("p", { className: "quiet small" }, `${row.source}, ${row.locator} · ${row.ref} · ${row.time_kind}${row.assumed ? ` · assumed: ${row.assumed}` : ""}${row.rules ? " · matched a rule" : ""}`),
    make("p", {}, make("button", { hidden: !row.time, onclick: guarded(around) }, "Show the minutes around it")),
    make("dl", { className: "fields" }, ...fields.flatMap(([name, value]) => [make("dt", {}, name), make("dd", {}, value && pivot(value))])));
}

async function runQuery({ target }) {
  const told = target.querySelector("output");
  byId("answer").replaceChildren();
  told.value = "";
  const { rows, has_more: hasMore } = await ask(`runs/${state.run}/sql`, byId("statement").value);
  const cells = (row) => Object.values(row).map((value) => make("td", {}, make("code", {}, asText(value ?? ""))));
  const head = make("tr", {}, ...Object.keys(rows[0] ?? {}).map((name) => make("th", {}, name)));
  byId("answer").append(head, ...rows.map((row) => make("tr", {}, ...cells(row))));
  told.value = hasMore ? `Only the first ${rows.length} rows are shown.` : `Rows: ${rows.length}`;
}

const filled = (form) => Object.fromEntries([...new FormData(form)].filter(([, value]) => value !== ""));
const follow = ({ job }) => { location.hash = `job/${job}`; };

for (const form of [byId("start-case"), byId("start-path")]) form.onsubmit = guarded(async () => follow(await ask("jobs", filled(form))));
byId("start-upload").onsubmit = guarded(async ({ target }) => {
  const [file] = target.elements.file.files;
  if (file.size > state.largestUpload) throw new Error("The file is larger than the limit. Raise --max-upload, or put it in the evidence folder.");
  target.querySelector("output").value = "Uploading…";
  follow(await ask(`uploads/${file.name.replace(/[^\w.$%-]/g, "_")}`, file, "PUT"));
});
search.onsubmit = guarded(() => find(filled(search)));
byId("sql").onsubmit = guarded(runQuery);
byId("previous").onclick = guarded(() => find(state.filter, state.offset - state.page));
byId("next").onclick = guarded(() => find(state.filter, state.offset + state.page));

const route = guarded(async () => {
  const pages = { home: showHome, job: showJob, run: showRun };
  const [, page = "home", id] = location.hash.match(/^#(job|run)\/(\w+)$/) ?? [];
  state.events?.close();
  for (const name of Object.keys(pages)) byId(name).hidden = true;
  await pages[page](id);
  for (const name of Object.keys(pages)) byId(name).hidden = name !== page;
});
addEventListener("hashchange", route);
route();

// Holds a spreadsheet's rows, and takes them through the console a few at a time: first dry, then in earnest.
"use strict";

const AT_A_TIME = { dry: 50, real: 8 };
const PAUSE_MS = 700;
const part = (id) => document.getElementById(id);
const sheetForm = part("spreadsheet");
let sent, plan;
let isBusy = false;

async function post(path, body) {
  const reply = await fetch(`/spreadsheet/${path}`, { method: "POST", body });
  if (reply.ok) return reply;
  const answer = await reply.json().catch(() => ({}));
  const otherwise = reply.status === 401 ? "Sign in again in another tab, and try again." : `That failed (${reply.status}).`;
  throw new RangeError(answer.detail ?? otherwise);
}

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function listed(title, lines) {
  return lines.length ? [element("h3", title), element("ul", ...lines.map((line) => element("li", line)))] : [];
}

function showFindings() {
  const { summary } = plan;
  const refused = plan.jobs.filter((job) => job.error).flatMap(({ lines, error }) => lines.map((line) => ({ line, error })));
  const errors = [...summary.errors, ...refused].sort((one, other) => one.line - other.line);
  const documents = plan.has_documents ? ["Documents are not attached from here. Running kyb import on this file adds them."] : [];
  part("findings").replaceChildren(
    element("p", `Rows: ${summary.rows}. Reading ${Object.values(summary.columns).join(", ")}.`),
    ...listed("Only copied", summary.other_columns),
    ...listed("Warnings", [...summary.warnings, ...documents]),
    ...listed("Rows that are left out", errors.map(({ line, error }) => `Line ${line}: ${error}`)),
    ...listed("Calls", summary.calls.map((it) => `${it.source}: about ${it.calls}${it.over_quota ? ", which is over its quota" : ""}`)),
  );
}

async function workThrough(isDry) {
  const isDone = (job) => job.error || job.verdict || (isDry && (job.to_check || "is_new" in job));
  const byKey = new Map(plan.jobs.map((job) => [job.key, job]));
  const total = plan.jobs.length;
  for (let left; (left = plan.jobs.filter((job) => !isDone(job))).length; ) {
    Object.assign(part("bar"), { hidden: false, max: total, value: total - left.length });
    part("state").textContent = `${isDry ? "Compared" : "Checked"} ${total - left.length} of ${total}. Keep this page open.`;
    const jobs = left.slice(0, isDry ? AT_A_TIME.dry : AT_A_TIME.real);
    const reply = await post("steps", JSON.stringify({ began: plan.began, conditions: plan.conditions, dry_run: isDry, jobs }));
    for (const job of (await reply.json()).jobs) Object.assign(byKey.get(job.key), job);
    if (!jobs.some(isDone)) await new Promise((resume) => setTimeout(resume, PAUSE_MS));
  }
  part("bar").hidden = true;
  showFindings();
}

async function dryRun() {
  forget();
  sent = new FormData(sheetForm);
  const file = sent.get("file");
  if (file.size > sheetForm.dataset.maxMb * 1e6) throw new RangeError(`The file is larger than ${sheetForm.dataset.maxMb} MB. Split it.`);
  // A copy, so that saving the file again meanwhile changes nothing here.
  sent.set("file", new Blob([await file.arrayBuffer()]), file.name);
  plan = await (await post("plan", sent)).json();
  part("report").hidden = false;
  showFindings();
  await workThrough(true);
  const usable = plan.jobs.filter((job) => !job.error);
  const known = usable.filter((job) => job.is_new === false).length;
  const toDo = sent.get("work") === "import" ? `To import: ${usable.length - known}. In the book already: ${known}.` : `To check: ${usable.length}.`;
  part("state").textContent = `${toDo} This was a dry run, and nothing has changed.`;
  Object.assign(part("start"), { hidden: !usable.length, textContent: "Start" }).focus();
}

async function start() {
  part("start").textContent = "Continue";
  await workThrough(false);
  const verdicts = plan.jobs.flatMap((job) => job.verdict ?? []);
  const count = (field) => verdicts.filter((verdict) => verdict[field]).length;
  part("state").textContent = `Done: ${verdicts.length}. With an open case: ${count("case_id")}. Not read in full: ${count("met_outage")}.`;
  part("start").hidden = true;
  part("download").hidden = part("to-queue").hidden = false;
  part("download").focus();
}

async function download() {
  const byKey = (field) => Object.fromEntries(plan.jobs.filter((job) => job[field]).map((job) => [job.key, job[field]]));
  sent.set("ended", new Blob([JSON.stringify({ verdicts: byKey("verdict"), errors: byKey("error") })]));
  const href = URL.createObjectURL(await (await post("results", sent)).blob());
  Object.assign(element("a"), { href, download: plan.summary.encoding ? "results.csv" : "results.xlsx" }).click();
}

function forget() {
  for (const id of ["report", "start", "download", "to-queue"]) part(id).hidden = true;
}

function oneAtATime(work) {
  return async (event) => {
    event.preventDefault();
    if (isBusy) return;
    isBusy = sheetForm.inert = part("fault").hidden = true;
    try {
      await work();
    } catch (error) {
      const textContent = error instanceof RangeError ? error.message : "The connection failed. Try again; nothing is done twice.";
      Object.assign(part("fault"), { hidden: false, textContent }).scrollIntoView({ block: "nearest" });
    } finally {
      isBusy = sheetForm.inert = false;
    }
  };
}

sheetForm.addEventListener("submit", oneAtATime(dryRun));
sheetForm.addEventListener("input", forget);
part("start").addEventListener("click", oneAtATime(start));
part("download").addEventListener("click", oneAtATime(download));
window.addEventListener("beforeunload", (event) => isBusy && event.preventDefault());

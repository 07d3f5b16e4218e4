// Conveniences for the customer's page, which works without them. The server draws every part of it.
import { sendFiles } from "./upload.js";

const DRAFT_LIFE_MS = 30 * 24 * 3600 * 1000;
const form = () => document.querySelector("#answer");
const typed = () => [...new FormData(form())].filter(([name]) => name !== "file" && name !== "new_link");
// A draft goes by the company, so that a new link finds it too.
const draftKey = () => `answer ${form().elements["country-0"].value} ${form().elements["name-0"].value}`;

function keepDraft() {
  const draft = { address: location.pathname, until: Date.now() + DRAFT_LIFE_MS, fields: typed() };
  try {
    localStorage.setItem(draftKey(), JSON.stringify(draft));
  } catch {
    // The browser allows no storage.
  }
}

function keyOfDraftHere() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith("answer "));
  for (const key of keys) if (JSON.parse(localStorage[key]).until < Date.now()) localStorage.removeItem(key);
  const isHere = (key) => (form() ? key === draftKey() : JSON.parse(localStorage[key]).address === location.pathname);
  return keys.find((key) => key in localStorage && isHere(key));
}

async function drawn(fields) {
  const reply = await fetch(location.pathname, { method: "POST", body: new URLSearchParams(fields) });
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  for (const part of page.querySelectorAll("noscript")) part.remove();
  return page;
}

function showSums() {
  for (const sum of document.querySelectorAll("[data-sum]")) {
    const shares = [...sum.closest("section").querySelectorAll(".member:has([value=owner]:checked) [name^=pct-]")];
    const total = shares.reduce((all, share) => all + (Number(share.value.replace("%", "").replace(",", ".")) || 0), 0);
    sum.textContent = Number(total.toFixed(4));
  }
}

// Replaces one part of the form, with whatever was typed in it while the server answered.
async function redraw(id, ...more) {
  const newer = (await drawn([...typed(), ...more])).getElementById(id);
  if (!newer) return location.reload();
  const [older, focused] = [document.getElementById(id), document.activeElement.id];
  for (const field of older.querySelectorAll("select, input:not([type=hidden])")) {
    const isTick = field.matches("[type=checkbox], [type=radio]");
    const twin = newer.querySelector(`[name="${field.name}"]${isTick ? `[value="${field.value}"]` : ""}`);
    if (twin) Object.assign(twin, isTick ? { checked: field.checked } : { value: field.value });
  }
  older.replaceWith(newer);
  (newer.querySelector("[autofocus]") ?? document.getElementById(focused))?.focus();
  keepDraft();
  showSums();
}

// One change at a time, so that none is lost, and the answer waits for its files.
let changes = Promise.resolve();
let changesLeft = 0;
function inTurn(change) {
  changesLeft += 1;
  changes = changes.then(change).catch(() => alert("The connection failed. Try again.")).finally(() => (changesLeft -= 1));
}

function stage(uploadId, name) {
  const staged = Object.assign(document.createElement("input"), { type: "hidden", name: "staged", value: `${uploadId} ${name}` });
  document.getElementById("files").append(staged);
  return redraw("files");
}

document.addEventListener("input", () => (keepDraft(), showSums()));

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-reshapes]")) inTurn(() => redraw("people"));
  if (target.matches("[type=file]")) inTurn(() => sendFiles(target, location.pathname, stage));
});

document.addEventListener("submit", (event) => {
  const button = event.submitter;
  const part = { add: "people", remove: "people", remove_file: "files" }[button?.name];
  if (!part && !changesLeft) return;
  event.preventDefault();
  if (part) return inTurn(() => redraw(part, [button.name, button.value]));
  changes.then(() => {
    const wasFileRefused = document.querySelector("#file-progress").textContent;
    if (!wasFileRefused) form().requestSubmit(button);
  });
});

async function start() {
  if (document.querySelector("[data-sent]")) return localStorage.removeItem(keyOfDraftHere());
  // A reload, or Back, then asks for the page afresh instead of sending a form again.
  history.replaceState(null, "", location.href);
  const isOlderCopy = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  if (!(isOlderCopy || document.querySelector("[data-fresh]"))) return keepDraft();
  const key = keyOfDraftHere();
  if (!key) return;
  const main = document.querySelector("main");
  main.inert = true;
  try {
    const restored = await drawn(JSON.parse(localStorage[key]).fields);
    if (restored.querySelector("#answer")) main.replaceWith(restored.querySelector("main"));
  } finally {
    main.inert = false;
  }
}
// Where the browser allows no storage, the page goes on without a draft.
start().catch(() => {});
addEventListener("pageshow", (event) => event.persisted && form() && location.reload());

// Conveniences only: every page works without this file.
"use strict";

// A refused form is answered at the address that it was sent to. Reloading should show the page, not send it again.
const pageAddress = document.querySelector("link[rel=canonical]")?.href;
if (pageAddress) history.replaceState(history.state, "", pageAddress);

const typedFields = (root) => [...root.querySelectorAll("form[method=post] :is(textarea, input:not([type]))")];
const isHalfTyped = (root) => typedFields(root).some((field) => field.value.trim());

// A part marked `data-refresh-ms` is replaced by its newer self. When the page no longer has it, the page reloads.
async function refresh() {
  const part = document.querySelector("[data-refresh-ms]");
  if (!part) return;
  await new Promise((resume) => setTimeout(resume, part.dataset.refreshMs));
  const isInUse = () => isHalfTyped(part) || part.querySelector("input:is(:checked, :focus), textarea:focus");
  if (document.hidden || isInUse()) return refresh();
  try {
    const reply = await fetch(location.href);
    if (reply.status === 401) return (document.body.dataset.stale = "signed-out"), refresh();
    if (reply.status >= 500) throw new Error(reply.statusText);
    const newer = new DOMParser().parseFromString(await reply.text(), "text/html").getElementById(part.id);
    if (!newer) return location.reload();
    if (!newer.isEqualNode(part) && !isInUse()) {
      const focused = part.contains(document.activeElement) && document.activeElement.getAttribute("href");
      part.replaceWith(newer);
      if (focused) newer.querySelector(`[href="${CSS.escape(focused)}"]`)?.focus();
    }
    delete document.body.dataset.stale;
  } catch {
    document.body.dataset.stale = "offline";
  }
  refresh();
}
refresh();

document.addEventListener("change", (event) => {
  if (!event.target.matches("[data-select-all]")) return;
  for (const box of event.target.form.querySelectorAll("tbody [type=checkbox]")) box.checked = event.target.checked;
});

function moveRow(step) {
  const rows = [...document.querySelectorAll("[data-row]")];
  rows[Math.max(0, rows.indexOf(document.activeElement) + step)]?.focus();
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") return document.activeElement.blur();
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, textarea, select")) return;
  if (event.key === "j" || event.key === "k") return moveRow(event.key === "j" ? 1 : -1);
  const target = document.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key)}"]`);
  // A stray letter must not leave a page on which something has been typed.
  if (!target || (target.href && isHalfTyped(document))) return;
  event.preventDefault();
  target.closest("details")?.setAttribute("open", "");
  if (target.href) target.click();
  else target.focus();
});

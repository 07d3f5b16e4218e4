// Conveniences only: every page works without this file.
"use strict";

// A part marked `data-refresh-ms` is replaced by its newer self. When the page no longer has it, the page reloads.
async function refresh() {
  const part = document.querySelector("[data-refresh-ms]");
  if (!part) return;
  await new Promise((resume) => setTimeout(resume, part.dataset.refreshMs));
  try {
    const reply = await fetch(location.href);
    const newer = new DOMParser().parseFromString(await reply.text(), "text/html").getElementById(part.id);
    if (!newer) return location.reload();
    if (!newer.isEqualNode(part)) {
      const focused = part.contains(document.activeElement) && document.activeElement.getAttribute("href");
      part.replaceWith(newer);
      if (focused) newer.querySelector(`[href="${CSS.escape(focused)}"]`)?.focus();
    }
    document.body.classList.remove("offline");
  } catch {
    document.body.classList.add("offline");
  }
  refresh();
}
refresh();

function moveRow(step) {
  const rows = [...document.querySelectorAll("[data-row]")];
  rows[Math.max(0, rows.indexOf(document.activeElement) + step)]?.focus();
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") return document.activeElement.blur();
  // In a form a stray letter must not leave the page, and lose what was typed.
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("form")) return;
  if (event.key === "j" || event.key === "k") return moveRow(event.key === "j" ? 1 : -1);
  const target = document.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key)}"]`);
  if (!target) return;
  event.preventDefault();
  if (target.href) target.click();
  else target.focus();
});

document.getElementById("add-party")?.addEventListener("click", () => {
  const rows = document.getElementById("parties");
  const row = rows.appendChild(rows.lastElementChild.cloneNode(true));
  for (const input of row.querySelectorAll("input")) input.value = "";
  row.querySelector("input").focus();
});

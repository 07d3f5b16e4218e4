// A half-filled form outlives whatever else is done, until the server has taken it or the tab is closed.
"use strict";

const { person, refused } = document.currentScript.dataset;
const draftKey = (form) => `draft ${form.getAttribute("action")} ${form.dataset.about ?? ""}`;
const draftFields = (form) => [...form.querySelectorAll("textarea, select, input[name]:not([type=hidden], [type=file])")];
const isTick = (field) => field.matches("[type=radio], [type=checkbox]");
const fieldKey = (field) => (isTick(field) ? `${field.name} ${field.value}` : field.name);

function keepDraft(form) {
  const values = draftFields(form).map((field) => [fieldKey(field), isTick(field) ? field.checked : field.value]);
  sessionStorage.setItem(draftKey(form), JSON.stringify(Object.fromEntries(values)));
}

function restoreDraft(form) {
  const draft = JSON.parse(sessionStorage.getItem(draftKey(form)) ?? "{}");
  for (const field of draftFields(form).filter((each) => fieldKey(each) in draft && !each.disabled)) {
    field[isTick(field) ? "checked" : "value"] = draft[fieldKey(field)];
    if (field.matches("textarea") && field.value) field.closest("details")?.setAttribute("open", "");
  }
}

if (sessionStorage.getItem("person") !== person) sessionStorage.clear();
sessionStorage.setItem("person", person);

// Only a page that a sent form has led to shows that it arrived. Back and a reload show nothing.
const wasLedHere = performance.getEntriesByType("navigation")[0]?.type === "navigate" && document.referrer;
if (wasLedHere && refused === undefined) sessionStorage.removeItem(sessionStorage.getItem("sent"));
addEventListener("pageshow", () => sessionStorage.removeItem("sent"));

for (const form of document.querySelectorAll("form:has([data-draft])")) {
  // The browser's own memory of a form would pass to the next person.
  form.autocomplete = "off";
  restoreDraft(form);
}

for (const kind of ["input", "change", "submit"]) {
  addEventListener(kind, ({ target }) => {
    const form = target.closest("form:has([data-draft])");
    if (form) keepDraft(form);
    if (form && kind === "submit") sessionStorage.setItem("sent", draftKey(form));
  });
}

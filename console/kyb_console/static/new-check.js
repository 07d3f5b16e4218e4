// The form that starts a check: its rows, and its return as it was typed when the person goes back to it.
"use strict";

const checkForm = document.getElementById("new-check");
const parties = document.getElementById("parties");

function addParty() {
  parties.append(document.getElementById("blank-party").content.cloneNode(true));
  return parties.lastElementChild;
}

// The form's key is kept too, so that sending it a second time opens the same run.
function remember() {
  history.replaceState({ typed: [...new FormData(checkForm)] }, "");
}

function restore(typed) {
  const valuesOf = (name) => typed.filter(([field]) => field === name).map(([, value]) => value);
  parties.replaceChildren();
  valuesOf("party_name").forEach(addParty);
  for (const name of new Set(typed.map(([field]) => field))) {
    const values = valuesOf(name);
    checkForm.querySelectorAll(`[name="${name}"]`).forEach((field, index) => {
      if (field.type === "checkbox") field.checked = true;
      else field.value = values[index];
    });
  }
}

const firstFault = checkForm.querySelector("[aria-invalid]");
firstFault?.focus();
// After the browser's own restoring, which knows nothing of added rows.
addEventListener("pageshow", () => {
  if (history.state?.typed && !firstFault) restore(history.state.typed);
  else if (firstFault) remember();
});
checkForm.addEventListener("input", remember);
checkForm.addEventListener("submit", remember);

document.getElementById("add-party").addEventListener("click", () => addParty().querySelector("input").focus());
parties.addEventListener("click", (event) => {
  if (!event.target.matches("[data-remove-row]")) return;
  event.target.closest("li").remove();
  document.getElementById("add-party").focus();
  remember();
});

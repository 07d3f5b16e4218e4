// Sends a form's files straight to storage, since the hosted console takes only about 4 MB in a request.
"use strict";

const picker = document.querySelector("input[type=file]");
const progress = document.querySelector("#file-progress");
let isUploading = false;

async function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  const reply = await fetch(picker.form.dataset.uploads + path, { method: "POST", headers, body: JSON.stringify(body) });
  const answer = await reply.json();
  if (!reply.ok) throw new RangeError(answer.detail ?? "Try again in a moment.");
  return answer;
}

async function upload(file) {
  if (!file.size) throw new RangeError("It is empty.");
  if (file.size > picker.dataset.maxMb * 1024 * 1024) throw new RangeError(`It is larger than ${picker.dataset.maxMb} MB.`);
  const { upload_id, url, fields } = await post("/uploads", {});
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  // S3 ignores whatever follows the file.
  body.append("file", file);
  if (!(await fetch(url, { method: "POST", body })).ok) throw new RangeError("Storage refused it. Try again.");
  await post("/documents", { upload_id, name: file.name });
}

function keepInPicker(files) {
  const left = new DataTransfer();
  for (const file of files) left.items.add(file);
  picker.files = left.files;
}

picker.form.addEventListener("submit", async (event) => {
  if (!picker.files.length) return;
  event.preventDefault();
  if (isUploading) return;
  isUploading = true;
  const waiting = [...picker.files];
  try {
    progress.className = "";
    while (waiting.length) {
      progress.textContent = `Sending ${waiting[0].name}…`;
      progress.scrollIntoView({ block: "nearest" });
      await upload(waiting[0]);
      waiting.shift();
    }
  } catch (error) {
    const why = error instanceof RangeError ? error.message : "The connection failed. Try again.";
    progress.className = "fault";
    progress.textContent = `${waiting[0].name} was not taken. ${why}`;
    return;
  } finally {
    keepInPicker(waiting);
    isUploading = false;
  }
  picker.form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "uploaded" }));
  picker.form.requestSubmit(event.submitter);
});

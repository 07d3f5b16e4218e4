// Sends files straight to storage, since the hosted console takes only about 4 MB in a request.

async function post(address, body) {
  const headers = { "Content-Type": "application/json" };
  const reply = await fetch(address, { method: "POST", headers, body: JSON.stringify(body) });
  const answer = await reply.json();
  if (!reply.ok) throw new RangeError(answer.detail ?? "Try again in a moment.");
  return answer;
}

async function store(file, maxMb, address) {
  if (!file.size) throw new RangeError("It is empty.");
  if (file.size > maxMb * 1024 * 1024) throw new RangeError(`It is larger than ${maxMb} MB.`);
  const { upload_id, url, fields } = await post(`${address}/uploads`, {});
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  // S3 ignores whatever follows the file.
  body.append("file", file);
  if (!(await fetch(url, { method: "POST", body })).ok) throw new RangeError("Storage refused it. Try again.");
  return upload_id;
}

// Empties the picker, and calls `whenStored` for each file. One that is refused is named, and holds up no other.
export async function sendFiles(picker, address, whenStored) {
  const progress = picker.form.querySelector("#file-progress");
  const files = [...picker.files];
  const refusals = [];
  picker.value = "";
  progress.className = "";
  for (const file of files) {
    progress.textContent = `Sending ${file.name}…`;
    progress.scrollIntoView({ block: "nearest" });
    try {
      await whenStored(await store(file, picker.dataset.maxMb, address), file.name);
    } catch (error) {
      const why = error instanceof RangeError ? error.message : "The connection failed. Try again.";
      refusals.push(`${file.name} was not taken. ${why}`);
    }
  }
  progress.className = "fault";
  progress.textContent = refusals.join(" ");
  return !refusals.length;
}

for (const form of document.querySelectorAll("form[data-uploads]")) {
  const [picker, address] = [form.querySelector("[type=file]"), form.dataset.uploads];
  let isUploading = false;
  form.addEventListener("submit", async (event) => {
    if (isUploading) return event.preventDefault();
    if (!picker.files.length) return;
    event.preventDefault();
    isUploading = true;
    const tookAll = await sendFiles(picker, address, (upload_id, name) => post(`${address}/documents`, { upload_id, name }));
    isUploading = false;
    if (!tookAll) return;
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "uploaded" }));
    form.submit();
  });
}

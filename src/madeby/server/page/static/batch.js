import { get, loadSession, request } from "./api.js";
import { $, $$, announce, confirmed, element, setProgress, setText, sleep } from "./dom.js";
import { Problem } from "./http.js";
import { scanTable } from "./scan-table.js";
import { count, date, progress } from "./wording.js";

const id = location.pathname.split("/")[2];
const path = `/v1/batches/${id}`;
let batch = null;

const table = scanTable({
  batch: () => id,
  sort: "input",
  empty: () => (batch.state === "running" ? "Results appear here as they come in." : "This batch has no results."),
});

async function refresh() {
  const before = batch;
  const now = await get(path);
  if (JSON.stringify(now) !== JSON.stringify(before)) {
    show((batch = now));
    await table.refresh().catch((error) => {
      batch = null;
      throw error;
    });
  }
  setText($("#held"), now.waiting ? `Waiting: ${now.waiting} The batch will go on by itself.` : "");
  if (before?.state === "running" && now.state === "done") announce(`Finished: ${progress(now)}.`);
  return now.state === "running";
}

function show(batch) {
  const running = batch.state === "running";
  $("#loading")?.remove();
  $("#batch").hidden = false;
  setText($("#name"), batch.name);
  setText($("#state"), `${progress(batch)} · ${date(batch.created)}`);
  $("#batch progress").hidden = $("#cancel").hidden = !running;
  setProgress($("#batch progress"), batch.done ? batch.done / batch.total : undefined);
  const counts = { ...batch.verdicts, failed: batch.failed };
  for (const item of $$("[data-outcome]")) $("b", item).textContent = count(counts[item.dataset.outcome] ?? 0);
  $("#advice").hidden = !counts.ai && !counts.mixed;
  const notes = batch.notes ?? [];
  $("#notes").hidden = !notes.length;
  $("#notes ul").replaceChildren(...notes.map((note) => element("li", {}, note)));
}

// A batch outlives a restart of the server, so the page waits for it too.
async function follow() {
  for (;;) {
    try {
      if (!(await refresh())) return;
    } catch (error) {
      if (!(error instanceof Problem) || error.status < 500) throw error;
      setText($("#held"), "The server is not answering. Nothing is lost, and this page keeps trying.");
    }
    await sleep(1);
  }
}

for (const link of $$("[data-format]")) link.href = `${path}/export?format=${link.dataset.format}`;

$("#cancel").onclick = async () => {
  if (!(await confirmed("Stop this batch?", "The results so far are kept. The other documents are dropped.", "Stop the batch"))) return;
  await request("POST", `${path}/cancel`);
  await refresh();
  $("#search").focus();
};

$("#delete").onclick = async () => {
  if (!(await confirmed("Delete this batch?", "All of its reports and their content are removed from the server for good."))) return;
  await request("DELETE", path);
  location.replace("/history");
};

loadSession().then(follow);

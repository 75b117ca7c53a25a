// One report, and what can be done with it.
import { request } from "./api.js";
import { $, confirmed, element } from "./dom.js";

export function fillResult({ bundle: { report, fragment, html }, id }) {
  // The server's templates have escaped everything that came from the user.
  $("#report").innerHTML = fragment;
  $("#kept").hidden = $("#delete").hidden = !id;
  $("#not-kept").hidden = Boolean(id);

  const batch = new URLSearchParams(location.search).get("batch");
  const parent = batch && `/batches/${encodeURIComponent(batch)}`;
  Object.assign($("#back"), { href: parent || "/", textContent: parent ? "Batch" : "New scan" });

  const stem = report.name.split("/").pop().replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60).replace(/^-|-$/g, "");
  $("#save-html").onclick = () => save(html, "text/html", `madeby-${stem}.html`);
  $("#save-json").onclick = () => save(`${JSON.stringify(report)}\n`, "application/json", `madeby-${stem}.json`);
  $("#print").onclick = () => print();
  $("#delete").onclick = async () => {
    if (!(await confirmed("Delete this scan?", "Its report and content are removed from the server for good."))) return;
    await request("DELETE", `/v1/scans/${id}`);
    location.replace(parent || "/history");
  };
}

function save(content, type, download) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  element("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

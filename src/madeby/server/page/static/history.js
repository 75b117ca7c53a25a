import { loadSession, request } from "./api.js";
import { $, announce, confirmed, element } from "./dom.js";
import { deleteButton, nameCell, PagedTable } from "./paged-table.js";
import { filters, isFiltered, scanTable } from "./scan-table.js";
import { count, date, progress } from "./wording.js";

const batches = new PagedTable($("#batches"), {
  path: "/v1/batches",
  limit: 10,
  parameters: () => ({ q: filters().q }),
  row: (batch) =>
    element(
      "tr",
      {},
      nameCell(batch.name, `/batches/${batch.id}`),
      element("td", {}, progress(batch)),
      element("td", { className: "number" }, count((batch.verdicts.ai ?? 0) + (batch.verdicts.mixed ?? 0))),
      element("td", { className: "number" }, date(batch.created)),
      element("td", { className: "action" }, deleteButton(batch.name, () => remove(`/v1/batches/${batch.id}`, "this batch", `All reports of “${batch.name}”`))),
    ),
  onShown: (total) => ($("#batches").hidden = !total || Boolean(filters().verdict)),
});

const scans = scanTable({
  // A search also looks inside batches; otherwise one class would bury everything else.
  batch: () => (isFiltered() ? "" : "none"),
  sort: "-created",
  empty: () => "No single scans yet. What you scan appears here.",
  onDelete: (scan) => remove(`/v1/scans/${scan.id}`, "this scan", `The report of “${scan.name}”`),
  onFilter() {
    batches.offset = 0;
    batches.refresh();
  },
});

const refresh = () => Promise.all([batches.refresh(), scans.refresh()]);

async function remove(path, what, reports) {
  if (!(await confirmed(`Delete ${what}?`, `${reports} and the scanned content will be removed from the server for good.`))) return;
  await request("DELETE", path);
  await refresh();
  announce(`Deleted ${what}.`);
  $("#screen h1").focus({ preventScroll: true });
}

$("#delete-all").onclick = () => remove("/v1/history", "your whole history", "Every scan, every batch");

loadSession().then(refresh);

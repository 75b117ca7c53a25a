// The sortable, searchable table of scans in a batch and in the history.
import { $, $$, announce, element } from "./dom.js";
import { deleteButton, nameCell, PagedTable } from "./paged-table.js";
import { chance, count, date, plural, share } from "./wording.js";

const root = $("#scans");
const headings = $$("thead th", root);
const outcomeWords = JSON.parse(root.dataset.outcomes);
const outcome = (scan) => (scan.error === null ? scan.verdict : "failed");

export const filters = () => ({ q: $("#search").value.trim(), verdict: $("#verdict").value });
export const isFiltered = () => Object.values(filters()).some(Boolean);

/** `batch()` gives the API's `batch` parameter, and `empty()` the words for no scans at all. */
export function scanTable({ batch, sort, empty, onDelete, onFilter }) {
  const cells = {
    verdict: (scan) => element("span", { className: "outcome" }, outcomeWords[outcome(scan)]),
    probability: chance,
    ai_share: share,
    words: (scan) => (scan.words ? count(scan.words) : ""),
    created: (scan) => date(scan.created),
    remove: (scan) => deleteButton(scan.name, () => onDelete(scan)),
  };
  const row = (scan) =>
    element(
      "tr",
      { className: `is-${outcome(scan)}` },
      nameCell(scan.name, `/scans/${scan.id}${scan.batch ? `?batch=${scan.batch}` : ""}`, scan.error ? element("small", {}, scan.error) : ""),
      ...headings.slice(1).map(({ className, dataset }) => element("td", { className }, cells[dataset.key](scan))),
    );

  const table = new PagedTable(root, {
    path: "/v1/scans",
    limit: 50,
    parameters: () => ({ ...filters(), batch: batch(), sort }),
    row,
    onShown(total) {
      $(".empty", root).hidden = total > 0;
      $(".empty", root).textContent = isFiltered() ? "No scan matches." : empty();
      for (const heading of headings) {
        heading.ariaSort = { [heading.dataset.key]: "ascending", [`-${heading.dataset.key}`]: "descending" }[sort] ?? null;
      }
      if (isFiltered()) announce(`${plural(total, "scan")} found.`);
      sessionStorage.setItem(location.pathname, JSON.stringify({ sort, offset: isFiltered() ? 0 : table.offset }));
    },
  });

  // Someone who opens a report and comes back finds the table as they left it.
  const left = JSON.parse(sessionStorage.getItem(location.pathname));
  if (left) ({ sort, offset: table.offset } = left);

  const restart = () => {
    table.offset = 0;
    table.refresh();
  };
  for (const button of $$("thead button", root)) {
    const { key } = button.parentNode.dataset;
    const [first, second] = key === "name" || key === "verdict" ? [key, `-${key}`] : [`-${key}`, key];
    button.onclick = () => {
      sort = sort === first ? second : first;
      restart();
    };
  }

  let typing;
  $("#filters").onsubmit = (event) => event.preventDefault();
  $("#filters").oninput = () => {
    clearTimeout(typing);
    typing = setTimeout(() => {
      restart();
      onFilter?.();
    }, 200);
  };
  return table;
}

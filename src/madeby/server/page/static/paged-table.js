// A table that shows one page of a list from the API, and can be refreshed while it is in use.
import { get } from "./api.js";
import { $, $$, element } from "./dom.js";
import { count } from "./wording.js";

export const nameCell = (name, href, ...rest) =>
  element("th", { scope: "row" }, element("a", { href }, element("bdi", {}, name.trim() || "(no name)")), ...rest);

export const deleteButton = (name, onclick) =>
  element("button", { type: "button", className: "quiet", ariaLabel: `Delete ${name}`, onclick }, "Delete");

export class PagedTable {
  offset = 0;
  #rows = new Map();
  #newest = null;

  /** `parameters()` gives the query, `row(item)` a `<tr>`; `onShown(total)` follows each load. */
  constructor(root, options) {
    Object.assign(this, { root, ...options });
    for (const button of $$(".pager button", root)) {
      button.onclick = async () => {
        if (button.ariaDisabled === "true") return;
        this.offset += button.dataset.step * this.limit;
        await this.refresh();
        root.scrollIntoView({ block: "start" });
      };
    }
  }

  async refresh() {
    const { limit, offset } = this;
    const asked = (this.#newest = get(this.path, { ...this.parameters(), limit, offset }));
    const { items, total } = await asked;
    if (asked !== this.#newest) return;
    if (offset && !items.length) {
      this.offset = Math.max(0, Math.ceil(total / limit) - 1) * limit;
      return this.refresh();
    }
    this.#showRows(items);
    const [range, previous, next] = $(".pager", this.root).children;
    $(".pager", this.root).hidden = total <= limit;
    range.textContent = `${count(offset + 1)} to ${count(offset + items.length)} of ${count(total)}`;
    previous.ariaDisabled = offset === 0;
    next.ariaDisabled = offset + limit >= total;
    this.onShown(total);
  }

  // Rows that stay are left in place, so that a refresh takes no focus or click from them.
  #showRows(items) {
    const body = $("tbody", this.root);
    const rows = new Map(items.map((item) => [JSON.stringify(item), item]).map(([key, item]) => [key, this.#rows.get(key) ?? this.row(item)]));
    for (const [key, row] of this.#rows) if (!rows.has(key)) row.remove();
    [...rows.values()].forEach((row, i) => body.rows[i] === row || body.insertBefore(row, body.rows[i] ?? null));
    this.#rows = rows;
    $("table", this.root).hidden = !items.length;
  }
}

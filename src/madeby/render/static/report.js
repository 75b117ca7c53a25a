// Listeners sit on the document, so reports inserted later work without any set-up.
(() => {
  "use strict";

  const on = (type, selector, handle) =>
    document.addEventListener(type, (event) => {
      const target = event.target.closest?.(selector);
      if (target) handle(target, event);
    });
  const sentencesAround = (element) => [...element.closest(".report").querySelectorAll(".sentence")];

  function explain(sentence) {
    const report = sentence.closest(".report");
    if (sentence.matches(".current")) return;
    report.querySelector(".current")?.classList.remove("current");
    sentence.classList.add("current");
    report.querySelector(".why p").textContent = sentence.dataset.why;
    const { start, end } = sentence.dataset;
    const cursor = report.querySelector(".cursor");
    cursor?.setAttribute("x", start);
    cursor?.setAttribute("width", end - start);
  }

  function visit(sentence) {
    sentence?.focus({ preventScroll: true });
    sentence?.scrollIntoView({ block: "nearest" });
  }

  on("mousemove", ".report .sentence", explain);

  // The text is one stop for the Tab key; the arrow keys move within it.
  on("focusin", ".report .sentence", (sentence) => {
    sentence.parentNode.querySelector('[tabindex="0"]').tabIndex = -1;
    sentence.tabIndex = 0;
    explain(sentence);
  });

  on("keydown", ".report .sentence", (sentence, event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const all = sentencesAround(sentence);
    visit(all[all.indexOf(sentence) + step]);
  });

  on("click", ".report .next-mark", (button) => {
    const all = sentencesAround(button);
    const after = all.findIndex((sentence) => sentence.matches(".current"));
    const opensPassage = (sentence, i) => sentence.matches("mark") && all[i - 1]?.classList[1] !== sentence.classList[1];
    const next = all.find((sentence, i) => i > after && opensPassage(sentence, i)) ?? all.find(opensPassage);
    if (!next) return;
    explain(next);
    next.scrollIntoView({ block: "center" });
  });

  on("click", ".report .strip svg", (chart, event) => {
    const box = chart.getBoundingClientRect();
    const offset = ((event.clientX - box.left) / box.width) * chart.viewBox.baseVal.width;
    visit(sentencesAround(chart).find((sentence) => sentence.dataset.end >= offset));
  });

  const byName = new Intl.Collator(undefined, { numeric: true }).compare;

  on("click", ".saved .sortable thead button", (button) => {
    const heading = button.parentNode;
    const column = heading.cellIndex;
    const order = heading.getAttribute("aria-sort");
    const ascending = order ? order === "descending" : column === 0;
    for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");

    const body = heading.closest("table").tBodies[0];
    const compare = column === 0 ? byName : (a, b) => a - b;
    const keyed = [...body.rows].map((row) => [row.cells[column].dataset.sort ?? row.cells[column].textContent, row]);
    // Empty cells go last in either direction.
    keyed.sort(([a], [b]) => (a === "") - (b === "") || (ascending ? compare(a, b) : compare(b, a)));
    body.replaceChildren();
    for (const [, row] of keyed) body.append(row);
  });
})();

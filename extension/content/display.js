// Results in the page. Whatever comes from the server is set as text, never as markup.

var madebyDisplay = (() => {
  const WORDS = { ai: "Likely AI", mixed: "Partly AI", human: "No sign of AI", inconclusive: "Inconclusive" };
  const accuses = (report) => report.verdict === "ai" || report.verdict === "mixed";

  function element(tag, text, attributes = {}) {
    const made = document.createElement(tag);
    made.textContent = text;
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    return made;
  }

  function details(report) {
    const lines = [report.reason];
    if (accuses(report) && report.false_alarm_rate) {
      const among = Math.floor(1 / Math.max(report.false_alarm_rate, 1e-9));
      lines.push(`About 1 in ${among.toLocaleString("en")} human works scores this high.`);
    }
    if (accuses(report)) lines.push("This is not proof.");
    return lines;
  }

  function panel({ report, error }) {
    document.querySelector("madeby-panel")?.remove();
    const box = element("madeby-panel", "", { role: "status", "data-verdict": report?.verdict ?? "" });
    const close = element("button", "Close", { type: "button" });
    close.addEventListener("click", () => {
      box.remove();
      CSS.highlights.delete("madeby-ai");
    });
    const heading = report ? WORDS[report.verdict] : error ? "Not scanned" : "Scanning…";
    const lines = report ? details(report) : error ? [error] : [];
    box.append(element("madeby-heading", heading), ...lines.map((line) => element("madeby-line", line)), close);
    document.documentElement.append(box);
  }

  function badge(report) {
    const title = details(report).join(" ");
    return element("madeby-badge", `madeby: ${WORDS[report.verdict]}`, { title, "data-verdict": report.verdict });
  }

  // Highlights leave the page's own elements as they are.
  function highlight(report, passage) {
    const marked = accuses(report) ? report.spans.filter((span) => span.label === "ai") : [];
    CSS.highlights.set("madeby-ai", new Highlight(...marked.flatMap(passage.rangesOf)));
  }

  return { panel, badge, highlight };
})();

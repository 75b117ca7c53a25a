export const count = (number) => number.toLocaleString("en");
export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
export const date = (iso) => new Date(iso).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export function size(bytes) {
  return bytes < 2 ** 20 ? `${Math.ceil(bytes / 2 ** 10)} KB` : `${count(Number((bytes / 2 ** 20).toFixed(1)))} MB`;
}

export function progress({ state, done, total, reading }) {
  if (state === "done") return plural(total, "document");
  if (state === "cancelled") return `Stopped after ${plural(done, "document")}`;
  return `${count(done)} of ${reading ? "at least " : ""}${count(total)} scanned`;
}

// The rest words a scan summary as render/wording.py words a report; a test holds them equal.
const accuses = (scan) => scan.verdict === "ai" || scan.verdict === "mixed";

function percent(share) {
  if (share < 0.01) return "under 1%";
  return share > 0.99 ? "over 99%" : `${Math.floor(share * 100 + 0.5)}%`;
}

export function chance(scan) {
  if (scan.probability === null || scan.verdict === "inconclusive") return "";
  return scan.probability >= 0.5 === accuses(scan) ? percent(scan.probability) : "";
}

export function share(scan) {
  if (!accuses(scan) || !scan.ai_share) return "";
  return scan.ai_share >= scan.reliable_share ? percent(scan.ai_share) : "too small to measure";
}

// The files that wait to be scanned: chosen, dropped or pasted.
import { $, element } from "./dom.js";
import { Problem } from "./http.js";
import { count, size } from "./wording.js";

const LISTED = 100;
const composer = $("#composer");

/** Each is `{ file, name }`; the name holds the path within a dropped folder. */
export let files = [];

export function setFiles(next) {
  files = next;
  const rows = files.slice(0, LISTED).map(row);
  if (files.length > LISTED) rows.push(element("li", { className: "muted" }, `and ${count(files.length - LISTED)} more`));
  $("#files").replaceChildren(...rows);
  $("#files").hidden = !files.length;
  $("#text").hidden = files.length > 0;
  composer.dispatchEvent(new Event("input"));
}

function row(entry) {
  const onclick = () => {
    setFiles(files.filter((other) => other !== entry));
    $("#choose").focus();
  };
  return element(
    "li",
    {},
    element("bdi", { className: "grow" }, entry.name),
    element("span", { className: "muted" }, size(entry.file.size)),
    element("button", { type: "button", className: "quiet", ariaLabel: `Remove ${entry.name}`, onclick }, "Remove"),
  );
}

const named = (file, name = file.name) => ({ file, name });
const identity = ({ file, name }) => `${file.size} ${file.lastModified} ${name}`;
const accepting = () => composer.checkVisibility() && !$("#inputs").disabled;

function add(entries) {
  const known = new Set(files.map(identity));
  setFiles([...files, ...entries.filter((entry) => !known.has(identity(entry)))]);
  $("#submit").focus();
}

async function filesUnder(entry) {
  if (entry.isFile) return [named(await new Promise(entry.file.bind(entry)), entry.fullPath.slice(1))];
  const reader = entry.createReader();
  const children = [];
  // A reader hands over a folder in parts, and an empty one at the end.
  for (let part; (part = await new Promise(reader.readEntries.bind(reader))).length; ) children.push(...part);
  const shown = children.filter((child) => !child.name.startsWith("."));
  shown.sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }));
  return (await Promise.all(shown.map(filesUnder))).flat();
}

$("#choose").onclick = () => $("#picker").click();

$("#picker").onchange = ({ target }) => {
  add([...target.files].map((file) => named(file)));
  target.value = "";
};

addEventListener("paste", ({ clipboardData }) => {
  // Word puts a picture of the selection on the clipboard beside its text.
  const isText = clipboardData.types.includes("text/plain") && clipboardData.types.includes("text/html");
  if (accepting() && clipboardData.files.length && !isText) add([...clipboardData.files].map((file) => named(file)));
});

addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  composer.classList.add("dropping");
});

addEventListener("dragleave", (event) => event.relatedTarget || composer.classList.remove("dropping"));

addEventListener("drop", async (event) => {
  composer.classList.remove("dropping");
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  if ($("#inputs").disabled) return;
  const dropped = [...event.dataTransfer.items]
    .filter((item) => item.kind === "file")
    .map((item) => (item.webkitGetAsEntry()?.isDirectory ? filesUnder(item.webkitGetAsEntry()) : named(item.getAsFile())));
  const entries = (await Promise.all(dropped).catch(() => [])).flat();
  if (!entries.length) throw new Problem("That folder is empty or cannot be read.");
  composer.dispatchEvent(new Event("filesdropped"));
  add(entries);
});

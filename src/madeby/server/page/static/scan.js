// The form at / and the report at /scans/ID. They are one screen, so that Back keeps the text.
import { get, loadSession } from "./api.js";
import { $, setProgress, setText, showProblem } from "./dom.js";
import { files, setFiles } from "./files.js";
import { Problem } from "./http.js";
import { missingMedia, watchModels } from "./models.js";
import { fillResult } from "./result.js";
import { submit, totalSize } from "./submit.js";
import { plural, size } from "./wording.js";

const composer = $("#composer");
const text = $("#text");
// A scan that was not stored lives only here: history.state would be written to disk.
let latest = null;

function show(result) {
  $("#loading")?.remove();
  showProblem();
  if (result) fillResult(result);
  else $("#report").replaceChildren();
  $("#start").hidden = Boolean(result);
  $("#result").hidden = !result;
  document.title = `${result ? "Report" : "Scan"} · madeby`;
}

async function route() {
  const id = location.pathname.match(/^\/scans\/([^/]+)/)?.[1];
  if (!id) return show(history.state?.unstored && latest);
  if (id === latest?.id) return show(latest);
  show({ id, bundle: await get(`/v1/scans/${id}`, { format: "bundle" }) });
}

function showWaiting(uploaded) {
  const uploading = files.length > 0 && uploaded < 1;
  const firstUse = files.length ? missingMedia().size > 0 : missingMedia().has("text");
  const detail = firstUse ? "A first scan may have to download its model, which can take a few minutes." : "A long document or a busy server takes a little longer.";
  setText($("#waiting-title"), uploading ? "Uploading…" : "Scanning…");
  setText($("#waiting-detail"), uploading ? size(totalSize(files)) : detail);
  setProgress($("#waiting progress"), uploading ? uploaded : undefined);
}

async function whileWaiting(work) {
  const controller = new AbortController();
  const setBusy = (busy) => {
    $("#inputs").disabled = busy;
    $("#waiting").hidden = !busy;
    $(busy ? "#abort" : "#submit").focus();
  };
  $("#abort").onclick = () => controller.abort();
  setBusy(true);
  showWaiting(0);
  try {
    return await work({ signal: controller.signal, onUpload: showWaiting });
  } finally {
    setBusy(false);
  }
}

composer.onsubmit = async (event) => {
  event.preventDefault();
  showProblem();
  if (!files.length && !text.value.trim()) {
    text.focus();
    throw new Problem("Paste a text or choose a file first.");
  }
  const result = await whileWaiting((transfer) => submit(text.value, files, transfer));
  if (result.batch) return location.assign(`/batches/${result.batch.id}`);
  if (missingMedia().size) watchModels();
  const { name, error } = result.bundle.report;
  if (error) throw new Problem(`${name} was not scanned. ${error}`);
  latest = result;
  history.pushState({ unstored: !result.id }, "", result.id ? `/scans/${result.id}` : "/");
  show(result);
  scrollTo(0, 0);
  $("#result h1").focus();
};

composer.oninput = () => {
  const words = text.value.match(/\S+/g)?.length;
  $("#amount").textContent = files.length ? `${plural(files.length, "file")}, ${size(totalSize(files))}` : words ? plural(words, "word") : "";
  $("#clear").hidden = !files.length && !text.value;
};

function clear() {
  if (!files.length) text.value = "";
  setFiles([]);
  text.focus();
}

// Without a reload, so that a choice such as not keeping history lasts from scan to scan.
function startOver() {
  history.pushState(null, "", "/");
  show(null);
  text.value = "";
  clear();
}

$("#clear").onclick = clear;
composer.addEventListener("filesdropped", () => $("#start").hidden && startOver());

$("#back").onclick = (event) => {
  if ($("#back").pathname !== "/") return;
  event.preventDefault();
  startOver();
};

text.onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) composer.requestSubmit();
};

// Remembered, or a reload would quietly start to store what someone chose not to.
$("#store").checked = localStorage.getItem("madeby.v1.store") !== "false";
$("#store").onchange = ({ target }) => localStorage.setItem("madeby.v1.store", target.checked);

addEventListener("popstate", route);
loadSession().then(() => Promise.all([route(), watchModels()]));

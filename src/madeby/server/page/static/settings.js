import { loadSession, request } from "./api.js";
import { $, confirmed, element, setText, sleep } from "./dom.js";
import { MEDIA_WORDS, watchModels } from "./models.js";
import { plural } from "./wording.js";

let pairing = null;

async function showSession() {
  const { name, via, paired_extensions: paired } = await loadSession();
  $("#who").textContent = via === "local" ? "You are using madeby on this computer, which needs no key." : `You are signed in as “${name}”.`;
  $("#sign-out").hidden = via !== "cookie";
  setText($("#paired"), paired ? `${plural(paired, "extension")} paired.` : "No extension is paired.");
  $("#unpair").hidden = !paired;
  return paired;
}

function showModels(models) {
  const row = ({ media, version, ready }) =>
    element("li", {}, element("b", {}, MEDIA_WORDS[media]), element("span", { className: "muted grow" }, version), ready ? "Ready" : "Not downloaded");
  $("#model-list").replaceChildren(...models.map(row));
}

$("#sign-out").onclick = async () => {
  await request("DELETE", "/v1/session");
  location.assign("/");
};

$("#pair").onclick = async () => {
  const before = await showSession();
  const { data } = await request("POST", "/v1/pairings");
  const expiry = new Date(Date.now() + data.expires_in * 1000);
  pairing = data;
  $("#address").textContent = location.origin;
  $("#code").textContent = data.code;
  $("#expiry").textContent = expiry.toLocaleTimeString(undefined, { timeStyle: "short" });
  $("#pairing").hidden = false;
  $("#code").focus();
  while (pairing === data && Date.now() < expiry && (await showSession()) <= before) await sleep(1.5);
  if (pairing !== data) return;
  $("#pairing").hidden = true;
  if (Date.now() >= expiry) $("#paired").textContent += " The code has expired; pair again for a new one.";
};

$("#unpair").onclick = async () => {
  if (!(await confirmed("Unpair all extensions?", "They stop working until you pair them again.", "Unpair"))) return;
  await request("DELETE", "/v1/pairings");
  pairing = null;
  $("#pairing").hidden = true;
  await showSession();
  $("#pair").focus();
};

showSession().then(() => watchModels(showModels));

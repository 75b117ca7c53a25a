// The notice about the models' first download.
import { get, request } from "./api.js";
import { $, setProgress, setText, sleep } from "./dom.js";

export const MEDIA_WORDS = { text: "text", image: "pictures", speech: "speech" };

const notice = $("#models");
let latest = null;
let listener = () => {};

export const missingMedia = () => new Set(latest?.models.filter((model) => !model.ready).map((model) => model.media));

export function watchModels(onChange = listener) {
  listener = onChange;
  return get("/v1/models").then(follow);
}

$("button", notice).onclick = async () => follow((await request("POST", "/v1/models/download")).data);

async function follow(status) {
  latest = status;
  show(status);
  listener(status.models);
  if (status.state !== "downloading") return;
  await sleep(2);
  if (latest === status) await watchModels();
}

function show({ state, error, models }) {
  const wasShown = !notice.hidden;
  const media = new Intl.ListFormat("en").format([...missingMedia()].map((medium) => MEDIA_WORDS[medium]));
  const ready = models.filter((model) => model.ready).length;
  const [title, detail, action] = {
    ready: ["The models are ready.", "Scanning now works offline."],
    missing: ["One download to go.", `The first scan of ${media} fetches a model from Hugging Face. Nothing of yours is sent.`, "Download now"],
    downloading: ["Downloading the models.", `${ready} of ${models.length} ready. This happens once, and can take a few minutes.`],
    failed: ["The download failed.", error, "Try again"],
  }[state];
  notice.hidden = state === "ready" && !wasShown;
  notice.classList.toggle("problem", state === "failed");
  setText($("#models-title"), title);
  setText($("#models-detail"), detail);
  $("progress", notice).hidden = state !== "downloading";
  setProgress($("progress", notice), ready ? ready / models.length : undefined);
  Object.assign($("button", notice), { hidden: !action, textContent: action });
}

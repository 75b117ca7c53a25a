// The HTTP API, for a caller who is asked to sign in whenever the server wants a key.
import { $, $$, showProblem } from "./dom.js";
import { Cancelled, Problem, send } from "./http.js";
import { plural } from "./wording.js";

// Screens let a failed request reject, and it ends up here.
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Problem) showProblem(event.reason.message);
  if (event.reason instanceof Problem || event.reason instanceof Cancelled) event.preventDefault();
});

let signingIn = null;

export async function request(method, path, options) {
  for (;;) {
    try {
      return await send(method, path, options);
    } catch (error) {
      if (error.status !== 401) throw error;
      await (signingIn ??= signIn().finally(() => (signingIn = null)));
    }
  }
}

export async function get(path, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  return (await request("GET", query.size ? `${path}?${query}` : path)).data;
}

/** Also fills in the parts of the screen that depend on how the server is set up. */
export async function loadSession() {
  const session = await get("/v1/session");
  const days = session.retention_days;
  for (const place of $$("[data-retention]")) place.textContent = days ? `for ${plural(days, "day")}` : "until deleted";
  for (const option of $$("[data-needs]")) option.hidden = !session[option.dataset.needs];
  return session;
}

// The screen is only hidden, so a text that was being scanned is still there afterwards.
function signIn() {
  const form = $("#sign-in");
  const show = (asking) => {
    form.reset();
    form.hidden = !asking;
    $("#screen").hidden = asking;
    $("#sign-in-problem").textContent = "";
  };
  show(true);
  $("#key").focus();
  return new Promise((resolve) => {
    form.onsubmit = async (event) => {
      event.preventDefault();
      try {
        await send("POST", "/v1/session", { body: { key: $("#key").value.trim() } });
      } catch (error) {
        $("#sign-in-problem").textContent = error.message;
        return $("#key").select();
      }
      show(false);
      $("#screen h1").focus();
      resolve();
    };
  });
}

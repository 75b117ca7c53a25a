export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
export const sleep = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

/** Strings among the children become text, never markup. */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Leaves an unchanged text alone, so that a screen reader does not repeat it. */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/** With no `share`, the bar shows that work goes on for an unknown time. */
export function setProgress(bar, share) {
  if (Number.isFinite(share)) bar.value = share;
  else bar.removeAttribute("value");
}

export function showProblem(message = "") {
  $("#problem").textContent = message;
  if (!message) return;
  $("#loading")?.remove();
  $("#problem").scrollIntoView({ block: "nearest" });
}

export function announce(message) {
  $("#announcer").textContent = message;
}

export function confirmed(question, effect, action = "Delete") {
  const dialog = $("#confirm");
  $("#confirm-question").textContent = question;
  $("#confirm-effect").textContent = effect;
  $(".danger", dialog).textContent = action;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

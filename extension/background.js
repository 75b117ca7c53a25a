// Firefox loads server.js from the manifest instead.
globalThis.importScripts?.("server.js");

const PAGE_FILES = { js: ["content/passages.js", "content/display.js", "content/page.js"], css: ["content/page.css"] };
const MENUS = { selection: "Scan the selection", image: "Scan this picture", page: "Scan this page’s article" };

chrome.runtime.onInstalled.addListener(async ({ reason }) => {
  await chrome.contextMenus.removeAll();
  for (const [id, title] of Object.entries(MENUS)) chrome.contextMenus.create({ id, title, contexts: [id] });
  await registerWatchedSites();
  if (reason === "install") chrome.runtime.openOptionsPage();
});
chrome.contextMenus.onClicked.addListener(onMenu);
chrome.storage.onChanged.addListener((changes) => changes.sites && registerWatchedSites());
chrome.permissions.onAdded.addListener(registerWatchedSites);
chrome.permissions.onRemoved.addListener(registerWatchedSites);

chrome.runtime.onMessage.addListener((message, _sender, reply) => {
  const work = message.scanArticleIn
    ? tell(message.scanArticleIn, { scan: "article" })
    : scanOnServer(message.text);
  outcome(work).then(reply);
  return true;
});

async function onMenu({ menuItemId, srcUrl, pageUrl, selectionText }, tab) {
  if (menuItemId === "page") return tell(tab.id, { scan: "article" });
  if (menuItemId === "selection") return tell(tab.id, { scan: "selection", text: selectionText });
  // Permission can be asked for only before the first await.
  const picture = outcome(pictureAt(srcUrl, pageUrl, tab.id).then(scanOnServer));
  await tell(tab.id, { show: {} });
  await tell(tab.id, { show: await picture });
}

function outcome(work) {
  return work.then((report) => ({ report }), (error) => ({ error: error.message }));
}

async function tell(tabId, message) {
  const target = { tabId };
  const [{ result: present }] = await chrome.scripting.executeScript({ target, func: () => "madebyLoaded" in globalThis });
  if (!present) {
    await chrome.scripting.insertCSS({ target, files: PAGE_FILES.css });
    await chrome.scripting.executeScript({ target, files: PAGE_FILES.js });
  }
  await chrome.tabs.sendMessage(tabId, message);
}

// The file itself is needed: a copy drawn from the page would have lost its provenance.
async function pictureAt(address, pageAddress, tabId) {
  const url = new URL(address);
  if (url.protocol === "data:") return download(address);
  if (url.origin === new URL(pageAddress).origin) {
    const [{ result }] = await chrome.scripting.executeScript({ target: { tabId }, func: asDataUrl, args: [address] });
    if (!result) throw new Error("The picture could not be read.");
    return download(result);
  }
  const site = `${url.protocol}//${url.hostname}/*`;
  if (!(await chrome.permissions.request({ origins: [site] }))) {
    throw new Error(`The picture is on ${url.hostname}, and reading it was not allowed.`);
  }
  try {
    return await download(address);
  } finally {
    const { sites = [] } = await chrome.storage.local.get("sites");
    if (!sites.includes(site)) await chrome.permissions.remove({ origins: [site] });
  }
}

async function download(address) {
  const response = await fetch(address, { cache: "force-cache", credentials: "omit" });
  if (!response.ok) throw new Error(`The picture could not be read (${response.status}).`);
  return response.blob();
}

// Runs in the page.
async function asDataUrl(address) {
  const blob = await (await fetch(address, { cache: "force-cache" })).blob();
  const reader = new FileReader();
  reader.readAsDataURL(blob);
  return new Promise((resolve) => (reader.onloadend = () => resolve(reader.result)));
}

function registerWatchedSites() {
  return navigator.locks.request("watched sites", async () => {
    const { sites = [] } = await chrome.storage.local.get("sites");
    const allowed = await Promise.all(sites.map((site) => chrome.permissions.contains({ origins: [site] })));
    const matches = sites.filter((_, index) => allowed[index]);
    await chrome.scripting.unregisterContentScripts();
    if (!matches.length) return;
    await chrome.scripting.registerContentScripts([
      { id: "watch", matches, css: PAGE_FILES.css, js: [...PAGE_FILES.js, "content/watch.js"] },
    ]);
  });
}

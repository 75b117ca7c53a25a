const [article, watch, statusLine] = ["#article", "#watch", "[role=status]"].map((selector) => document.querySelector(selector));
const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
const url = URL.parse(tab.url);

if (/^https?:$/.test(url?.protocol)) {
  const site = `${url.protocol}//${url.hostname}/*`;
  const access = { origins: [site] };
  const { sites = [] } = await chrome.storage.local.get("sites");
  const others = sites.filter((each) => each !== site);
  watch.checked = sites.includes(site) && (await chrome.permissions.contains(access));

  article.addEventListener("click", async () => {
    const { error } = await chrome.runtime.sendMessage({ scanArticleIn: tab.id });
    if (error) statusLine.textContent = error;
    else window.close();
  });

  watch.addEventListener("change", async () => {
    // The browser's question may close this popup, so the wish is stored first.
    chrome.storage.local.set({ sites: watch.checked ? [...others, site] : others });
    if (!watch.checked) return chrome.permissions.remove(access);
    watch.checked = await chrome.permissions.request(access);
    if (watch.checked) statusLine.textContent = "Reload the page to begin.";
    else chrome.storage.local.set({ sites: others });
  });
} else {
  article.disabled = watch.disabled = true;
  statusLine.textContent = "This kind of page cannot be scanned.";
}

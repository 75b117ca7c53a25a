// Scans of the selection and of the article, as the background script asks.

var madebyLoaded = true;

chrome.runtime.onMessage.addListener(({ show, scan, text }, _sender, reply) => {
  reply();
  if (show) return madebyDisplay.panel(show);
  if (scan === "article") return scanPassage(madebyContents(article()));
  const selected = getSelection().rangeCount ? madebyPassage(getSelection().getRangeAt(0)) : null;
  // A selection in a text box or a frame cannot be reached, so it is scanned without highlights.
  scanPassage(selected?.text.trim() ? selected : { text, rangesOf: () => [] });
});

function article() {
  for (const selector of ["article", "main, [role=main]"]) {
    const [longest] = [...document.querySelectorAll(selector)].sort((a, b) => b.innerText.length - a.innerText.length);
    if (longest?.innerText.length > 300) return longest;
  }
  return document.body;
}

async function scanPassage(passage) {
  madebyDisplay.panel({});
  const outcome = await chrome.runtime.sendMessage({ text: passage.text }).catch((error) => ({ error: error.message }));
  madebyDisplay.panel(outcome);
  if (outcome.report) madebyDisplay.highlight(outcome.report, passage);
}

// On a site that the user chose: mark each post as it scrolls into view.

(() => {
  const POSTS = "article, [role=article], shreddit-post, shreddit-comment, .comment, .post";
  const MIN_WORDS = 50;
  const site = `${location.protocol}//${location.hostname}/*`;
  const seen = new WeakSet();
  let line = Promise.resolve();
  let searchPlanned = false;

  async function mark(post) {
    const { sites = [] } = await chrome.storage.local.get("sites");
    const { text } = madebyContents(post);
    if (!sites.includes(site) || text.trim().split(/\s+/).length < MIN_WORDS) return;
    const { report, error } = await chrome.runtime.sendMessage({ text });
    if (report) post.prepend(madebyDisplay.badge(report));
    else madebyDisplay.panel({ error });
  }

  const inView = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting) continue;
      inView.unobserve(target);
      // One at a time, so that a long feed does not flood the server.
      line = line.then(() => mark(target)).catch(() => {});
    }
  });

  function search() {
    searchPlanned = false;
    for (const post of document.querySelectorAll(POSTS)) {
      // A post that holds others has several authors.
      if (seen.has(post) || post.querySelector(POSTS)) continue;
      seen.add(post);
      inView.observe(post);
    }
  }

  new MutationObserver(() => {
    if (!searchPlanned) setTimeout(search, 300);
    searchPlanned = true;
  }).observe(document.body, { childList: true, subtree: true });
  search();
})();

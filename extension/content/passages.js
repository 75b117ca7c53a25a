// The text of part of a page, and the way back from its offsets to the page.

var madebyPassage = (range) => {
  const LEFT_OUT =
    "script, style, noscript, nav, aside, footer, button, textarea, select, pre, figcaption, " +
    "[contenteditable], [aria-hidden=true], madeby-badge, madeby-panel";
  const blockOf = (element) =>
    element.parentElement && getComputedStyle(element).display.startsWith("inline") ? blockOf(element.parentElement) : element;

  const common = range.commonAncestorContainer;
  const root = common.nodeType === Node.TEXT_NODE ? common.parentNode : common;
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
  const pieces = [];
  let text = "";
  let lastBlock = null;
  for (let node; (node = walker.nextNode()); ) {
    if (node.nodeName === "BR" && text) text += "\n";
    const parent = node.parentElement;
    if (node.nodeType !== Node.TEXT_NODE || !range.intersectsNode(node)) continue;
    if (parent.closest(LEFT_OUT) || !parent.checkVisibility({ visibilityProperty: true })) continue;
    const from = node === range.startContainer ? range.startOffset : 0;
    const to = node === range.endContainer ? range.endOffset : node.length;
    const block = blockOf(parent);
    if (lastBlock && block !== lastBlock) text += "\n\n";
    lastBlock = block;
    pieces.push({ node, from, start: text.length, end: text.length + to - from });
    text += node.data.slice(from, to);
  }

  // The server counts code points, and JavaScript counts halves of them.
  const units = [0];
  for (const character of text) units.push(units.at(-1) + character.length);

  function rangesOf(span) {
    const [start, end] = [units[span.start], units[span.end]];
    return pieces
      .filter((piece) => piece.start < end && start < piece.end)
      .map(({ node, from, ...piece }) => {
        const offset = (position) => Math.min(node.length, from + position - piece.start);
        const found = new Range();
        found.setStart(node, offset(Math.max(start, piece.start)));
        found.setEnd(node, offset(Math.min(end, piece.end)));
        return found;
      });
  }
  return { text, rangesOf };
};

var madebyContents = (element) => {
  const range = new Range();
  range.selectNodeContents(element);
  return madebyPassage(range);
};

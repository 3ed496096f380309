// What a reader would find wrong with the page that is open, as the browser has laid it out.
(() => {
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 0.5 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 0.5;
  const inside = (a, b) =>
    a.left > b.left - 1 && a.right < b.right + 1 && a.top > b.top - 1 && a.bottom < b.bottom + 1;
  const found = { labels: 0, smallest: 99, overlapping: [], clipped: [] };
  for (const image of document.querySelectorAll("svg[role=img]")) {
    const frame = image.getBoundingClientRect();
    const labels = [...image.querySelectorAll("text")].map((text) => {
      const { a, b } = text.getScreenCTM();
      const size = parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b);
      found.smallest = Math.min(found.smallest, size);
      return [text.firstChild.data, text.getBoundingClientRect()];
    });
    found.labels += labels.length;
    labels.forEach(([words, box], i) => {
      if (!inside(box, frame)) found.clipped.push(words);
      for (const [other, otherBox] of labels.slice(0, i))
        if (overlap(box, otherBox)) found.overlapping.push([words, other]);
    });
  }
  for (const cell of document.querySelectorAll("th, td, li, p, h1, h3, h4"))
    if (cell.scrollWidth > cell.clientWidth + 1) found.clipped.push(cell.textContent);
  const root = document.documentElement;
  found.sideways = root.scrollWidth - root.clientWidth;
  found.scrolling = [...document.querySelectorAll(".table")].filter(
    (table) => table.scrollWidth > table.clientWidth + 1,
  ).length;
  return found;
})();

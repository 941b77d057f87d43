// A formula that is wider than the page scrolls, so the keyboard has to be able to reach it.
window.addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  for (const box of document.querySelectorAll("article :is(.math, mjx-container)")) {
    if (box.scrollWidth > box.clientWidth + 1 && box.clientWidth > 0) box.tabIndex = 0;
  }
});

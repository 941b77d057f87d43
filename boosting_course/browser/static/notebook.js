// The page's answers as a Jupyter notebook.

/** Kept texts go into raw cells, which neither Jupyter nor the grader runs. */
export function downloadNotebook({ assignment, notebook, boxes }, answers, kept) {
  const cells = structuredClone(notebook.cells);
  for (const box of boxes) cells[box.cell].source = answers[box.key] ?? cells[box.cell].source;
  cells.push(...kept.map((source, n) => ({ cell_type: "raw", id: `kept-${n + 1}`, metadata: {}, source })));
  const file = new Blob([JSON.stringify({ ...notebook, cells }, null, 1), "\n"], { type: "application/x-ipynb+json" });
  const link = Object.assign(document.createElement("a"), { download: `${assignment}.ipynb` });
  link.href = URL.createObjectURL(file);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

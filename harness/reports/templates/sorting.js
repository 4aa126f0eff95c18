// A cell sorts by its data-order if its column has any, and otherwise by its text. Blanks always go last.
function sortBy(table, heading) {
  const rows = [...table.tBodies[0].rows];
  const cell = (row) => row.cells[heading.cellIndex];
  const isNumeric = rows.some((row) => "order" in cell(row).dataset);
  const isBlank = (row) => (isNumeric ? !("order" in cell(row).dataset) : !cell(row).textContent.trim());
  const collator = new Intl.Collator(undefined, { numeric: true });
  const compare = isNumeric
    ? (a, b) => cell(a).dataset.order - cell(b).dataset.order
    : (a, b) => collator.compare(cell(a).textContent, cell(b).textContent);
  const before = heading.getAttribute("aria-sort");
  const isPlace = ["#", "rank"].includes(heading.textContent) || heading.classList.contains("name");
  const descending = before ? before === "ascending" : isNumeric && !isPlace;
  const filled = rows.filter((row) => !isBlank(row)).sort((a, b) => (descending ? compare(b, a) : compare(a, b)));
  table.tBodies[0].append(...filled, ...rows.filter(isBlank));
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
}

for (const table of document.querySelectorAll("table.sortable")) {
  table.tHead.addEventListener("click", ({ target }) => target.closest("th") && sortBy(table, target.closest("th")));
}
for (const heading of document.querySelectorAll(".leaderboard th")) {
  if (heading.textContent === "F1") heading.setAttribute("aria-sort", "descending");
}

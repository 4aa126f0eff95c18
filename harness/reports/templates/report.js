for (const table of document.querySelectorAll("table.sortable")) {
  const headings = [...table.tHead.rows[0].cells];
  headings.forEach((heading, column) => {
    const sort = () => {
      const rows = [...table.tBodies[0].rows];
      const text = (row) => row.cells[column].textContent.trim();
      const number = (row) => parseFloat(text(row).replaceAll(",", ""));
      const numeric = rows.every((row) => !isNaN(number(row)) || ["", "-"].includes(text(row)));
      const before = heading.getAttribute("aria-sort");
      const descending = before ? before === "ascending" : numeric;
      const value = (row) => (isNaN(number(row)) ? -Number.MAX_VALUE : number(row));
      const compare = (a, b) => (numeric ? value(a) - value(b) : text(a).localeCompare(text(b)));
      rows.sort((a, b) => (descending ? compare(b, a) : compare(a, b)));
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
      table.tBodies[0].append(...rows);
    };
    heading.tabIndex = 0;
    heading.addEventListener("click", sort);
    heading.addEventListener("keydown", (event) => event.key === "Enter" && sort());
  });
}

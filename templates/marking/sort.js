// A click on a column's heading sorts its table by that column, and a second one reverses it.
for (const heading of document.querySelectorAll("thead button")) {
  heading.addEventListener("click", () => {
    const cell = heading.parentElement;
    const direction = cell.ariaSort === "ascending" ? -1 : 1;
    const body = cell.closest("table").tBodies[0];
    const text = (row) => row.cells[cell.cellIndex]?.textContent ?? "";
    const order = (a, b) => direction * text(a).localeCompare(text(b), "en", { numeric: true });
    body.append(...[...body.rows].sort(order));
    for (const other of cell.parentElement.cells) other.ariaSort = null;
    cell.ariaSort = direction > 0 ? "ascending" : "descending";
  });
}

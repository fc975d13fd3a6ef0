// A click on a column's heading sorts its table by that column, and a second one reverses it.
for (const heading of document.querySelectorAll("thead button")) {
  heading.addEventListener("click", () => {
    const cell = heading.parentElement;
    const direction = cell.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    const body = cell.closest("table").tBodies[0];
    const text = (row) => row.cells[cell.cellIndex]?.textContent ?? "";
    const compare = (a, b) => parseFloat(a) - parseFloat(b) || a.localeCompare(b, "en", { numeric: true });
    const order = (a, b) => direction * compare(text(a), text(b));
    body.append(...[...body.rows].sort(order));
    for (const other of cell.parentElement.cells) other.removeAttribute("aria-sort");
    cell.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  });
}

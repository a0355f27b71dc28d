const table = document.querySelector("#students table");
const body = table.tBodies[0];
const headers = [...table.tHead.rows[0].cells];
const search = document.querySelector("#students input");
const collator = new Intl.Collator(undefined, { numeric: true });

// A search ignores case and accents, and looks at the name, the id and the status.
const fold = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const students = [...body.rows].map((row) => {
  const cells = [...row.cells].map((cell) => cell.textContent);
  const [name, , id, status] = cells;
  return { row, cells, words: fold(`${name} ${id} ${status}`) };
});

// What the instructor had on the screen. It is kept in the browser's history, for Back.
const view = { search: "", column: 0, sign: 1, ...history.state };
const box = document.querySelector("#students .scroll");
const folds = [...document.querySelectorAll("details")];

function show() {
  const words = fold(view.search).split(/\s+/);
  const found = students.filter((student) => words.every((word) => student.words.includes(word)));
  const { column, sign } = view;
  const order = headers[column].classList.contains("number") ? (a, b) => a - b : collator.compare;
  // No score is not a zero: an empty cell goes last in both directions.
  found.sort(({ cells: a }, { cells: b }) =>
    !a[column] - !b[column] || sign * order(a[column], b[column]));
  for (const header of headers) header.ariaSort = null;
  headers[column].ariaSort = sign > 0 ? "ascending" : "descending";
  body.replaceChildren();
  body.append(...found.map((student) => student.row));
  document.querySelector("#students output").value = `${found.length} of ${students.length}`;
}

function remember() {
  view.place = { page: scrollY, table: [box.scrollLeft, box.scrollTop], open: folds.map((each) => each.open) };
  history.replaceState(view, "");
}

function change(changes) {
  Object.assign(view, changes);
  show();
  remember();
}

search.addEventListener("input", () => change({ search: search.value }));
for (const [column, header] of headers.entries()) {
  header.querySelector("button")?.addEventListener("click", () =>
    change({ column, sign: view.column === column ? -view.sign : 1 }));
}
document.addEventListener("click", remember);

if (view.place && view.column < headers.length) {
  search.value = view.search;
  show();
  folds.forEach((each, index) => each.open = view.place.open[index]);
  box.scrollTo(...view.place.table);
  scrollTo(0, view.place.page);
}

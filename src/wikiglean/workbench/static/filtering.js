// Filtering and sorting candidates.
const filters = document.getElementById("filters");
const [filter, show, sort, shown, noMatch] = ["filter", "show", "sort", "shown", "no-match"].map((id) =>
  document.getElementById(id),
);
const list = document.querySelector(".candidates");
const alphabet = new Intl.Collator(undefined, { numeric: true });

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function applyFilter() {
  const words = folded(filter.value).split(/\s+/);
  let matches = 0;
  for (const row of list.children) {
    const text = folded(row.querySelector(".what").textContent);
    const wanted = show.value === "all" || show.value === row.dataset.decision;
    row.hidden = !(wanted && words.every((word) => text.includes(word)));
    matches += !row.hidden;
  }
  shown.textContent = matches < list.children.length ? `${matches} of ${list.children.length}` : "";
  list.hidden = !matches;
  noMatch.hidden = matches > 0;
}

function applyOrder() {
  const [sign, key] = sort.value.startsWith("-") ? [-1, sort.value.slice(1)] : [1, sort.value];
  const order = (a, b) => sign * alphabet.compare(a[key], b[key]) || a.rank - b.rank;
  list.append(...[...list.children].sort((a, b) => order(a.dataset, b.dataset)));
}

if (filters) {
  filters.addEventListener("input", (event) => (event.target === sort ? applyOrder() : applyFilter()));
  filter.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== "Escape") return;
    event.preventDefault();
    list.querySelector(".candidate:not([hidden])")?.focus();
  });
  // The Back button restores the controls, but not their effect.
  addEventListener("pageshow", () => {
    setTimeout(() => {
      if (filter.value || show.value !== "all") applyFilter();
      if (sort.value !== "rank") applyOrder();
    });
  });
}

// What every page needs beside htmx. All pages work without it.

// On a phone a table's rows become cards, whose cells need their column's name.
function labelCells(root) {
  for (const table of root.querySelectorAll("table:not(.plain)")) {
    const names = [...(table.tHead?.rows[0].cells ?? [])].map((cell) => cell.textContent.trim());
    for (const cell of table.querySelectorAll("tbody td:not([colspan])")) {
      const isWhole = cell.parentElement.cells.length === names.length;
      if (isWhole && names[cell.cellIndex]) cell.dataset.label = names[cell.cellIndex];
    }
  }
}

labelCells(document);
for (const details of document.querySelectorAll("[data-open-if-wide]")) {
  details.open = matchMedia("(min-width: 860px)").matches;
}

document.addEventListener("click", (event) => {
  const { confirm: question, action } = event.target.closest("button")?.dataset ?? {};
  if (question && !confirm(question)) event.preventDefault();
  if (action === "print") print();
  if (action === "back") history.back();
});

// A second click would restart the request. The pause ends, in case the user stops the first one.
const PAUSE_MS = 10_000;
const sending = new WeakSet();
document.addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.target.method !== "post") return;
  const sender = event.submitter ?? event.target;
  if (sending.has(sender)) return event.preventDefault();
  sending.add(sender);
  setTimeout(() => sending.delete(sender), PAUSE_MS);
});

// Despite "no-store", a browser may keep a whole page in memory for Back.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  document.body.replaceChildren();
  location.reload();
});

const failure = document.getElementById("failure");
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.xhr.status) failure.hidden = detail.successful;
});
document.addEventListener("htmx:sendError", () => (failure.hidden = false));
document.addEventListener("htmx:afterSwap", ({ detail }) => {
  labelCells(document);
  const { thenFocus } = detail.requestConfig.elt.dataset;
  if (thenFocus) document.getElementById(thenFocus)?.focus();
});

// A box for a hotel's name suggests the names that fit what is typed.
let suggesting;
async function suggest({ target }) {
  const list = target.list;
  if (!list?.dataset.suggest) return;
  const address = new URL(list.dataset.suggest, location);
  address.searchParams.set("q", target.value);
  suggesting?.abort();
  suggesting = new AbortController();
  try {
    const { names } = await (await fetch(address, { signal: suggesting.signal })).json();
    list.replaceChildren(...names.map((name) => new Option("", name)));
  } catch {
    // A name can still be typed in full.
  }
}
document.addEventListener("focusin", suggest);
document.addEventListener("input", suggest);

// Where several hotels can be named, an empty box always follows the last.
document.addEventListener("input", ({ target }) => {
  if (!target.matches("[data-repeats]") || target.nextElementSibling.matches("input")) return;
  target.after(Object.assign(target.cloneNode(), { value: "" }));
});

// Decisions without leaving the page, undo, and the keys.
import { say, UNREACHABLE } from "./toast.js";

const form = document.getElementById("decide");
const undoable = [];
let sending = Promise.resolve(); // one at a time, so that quick keys arrive in their order
let unsent = 0;

const items = () => [...document.querySelectorAll("[data-item]:not([hidden])")];

function draw(item, decision) {
  // The paper's methods may give one sentence under two topics.
  for (const copy of document.querySelectorAll(`[data-item="${CSS.escape(item.dataset.item)}"]`)) {
    copy.dataset.decision = decision;
    for (const button of copy.querySelectorAll("[data-verdict]")) {
      const pressed = button.dataset.verdict === decision;
      button.setAttribute("aria-pressed", pressed);
      button.name = pressed ? "undecided" : button.dataset.verdict;
    }
  }
}

// A ranking is out of date as soon as it shows a decided candidate.
function offerNewRanking() {
  const stale = document.querySelector(".candidate:not([data-decision=''])");
  if (document.getElementById("filters")) {
    const again = document.getElementById("again");
    again.classList.toggle("primary", Boolean(stale));
    again.textContent = stale ? "Learn and rank again" : "Rank again";
  }
}

async function store(item, decision) {
  const body = new URLSearchParams({ [decision || "undecided"]: item.dataset.item });
  const options = { method: "POST", body, headers: { Accept: "application/json" }, keepalive: true };
  const reply = await fetch(form.action, options).catch(() => Promise.reject(new Error(UNREACHABLE)));
  if (!reply.ok) throw new Error(await reply.text());
  const counts = await reply.json();
  for (const count of document.querySelectorAll("[data-count]")) {
    count.textContent = (counts[count.dataset.count] ?? 0).toLocaleString("en");
  }
}

function decide(item, decision, undoing = false) {
  item.dataset.stored ??= item.dataset.decision;
  if (!undoing) undoable.push([item, item.dataset.decision]);
  draw(item, decision);
  unsent += 1;
  sending = sending.then(async () => {
    try {
      await store(item, decision);
      item.dataset.stored = decision;
      const name = item.querySelector("h2")?.textContent ?? item.ariaLabel;
      say(`${name}: ${decision || "undecided"}`, undoable.length ? { action: undo, label: "Undo" } : {});
    } catch (error) {
      draw(item, item.dataset.stored);
      say(`Not saved. ${error.message}`, { problem: true });
    }
    unsent -= 1;
    offerNewRanking();
  });
}

function undo() {
  const [item, decision] = undoable.pop() ?? [];
  if (!item) return say("There is nothing to undo.");
  decide(item, decision, true);
  visit(item);
}

function visit(item) {
  item?.focus({ preventScroll: true });
  item?.scrollIntoView({ block: "nearest" });
}

function move(from, step) {
  const all = items();
  visit(from ? all[all.indexOf(from) + step] : all.find((item) => item.getBoundingClientRect().bottom > 0));
}

document.addEventListener("submit", (event) => {
  const { target, submitter } = event;
  if (target === form) {
    event.preventDefault();
    decide(submitter.closest("[data-item]"), submitter.name === "undecided" ? "" : submitter.name);
  } else if (unsent) {
    // A new ranking must know the decisions just made.
    event.preventDefault();
    sending.then(() => target.requestSubmit(submitter));
  }
});

addEventListener("beforeunload", (event) => unsent > 1 && event.preventDefault());

// Shows in the article the sentence that the suggestion in hand is closest to.
function point(event) {
  const anchor = event.target.closest?.(".card")?.querySelector(".closest a")?.hash;
  document.querySelector(".pointed-at")?.classList.remove("pointed-at");
  if (anchor) document.getElementById(anchor.slice(1)).classList.add("pointed-at");
}
document.addEventListener("focusin", point);
document.addEventListener("pointerover", point);

// Single-letter keys get in the way of speech input, so they can be turned off.
const keysOn = document.getElementById("keys-on");
keysOn.checked = localStorage.keys !== "off";
keysOn.addEventListener("change", () => (localStorage.keys = keysOn.checked ? "on" : "off"));

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("input:not([type=checkbox]), textarea, select");
  if (!keysOn.checked || typing || event.ctrlKey || event.metaKey || event.altKey) return;
  const item = event.target.closest("[data-item]");
  const button = item?.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  const filter = document.getElementById("filter");
  if (button) {
    if (event.repeat) return;
    button.click();
    if (button.getAttribute("aria-pressed") === "true") move(item, 1);
  } else if (event.key === "j" || event.key === "k") move(item, event.key === "j" ? 1 : -1);
  else if (event.key === "u" && form) undo();
  else if (event.key === "/" && filter) filter.focus();
  else if (event.key === "?") document.getElementById("keys").togglePopover();
  else return;
  event.preventDefault();
});

offerNewRanking();

// Follows a job until there is something else to show.
import { say, UNREACHABLE } from "./toast.js";

const panel = document.querySelector("[data-watch]");
const live = document.getElementById("live"); // results that arrive while the job runs
const announcer = document.getElementById("announcer");
let refreshed = Date.now();

async function fetched(address, selector) {
  const reply = await fetch(address);
  return new DOMParser().parseFromString(await reply.text(), "text/html").querySelector(selector);
}

function swap(old, fresh) {
  if (!old.isEqualNode(fresh) && !old.contains(document.activeElement)) old.replaceChildren(...fresh.childNodes);
}

async function follow() {
  const steps = await fetched(panel.dataset.watch, ".steps");
  const going = ["waiting", "running"].includes(steps?.dataset.state);
  if (!going || (!live && steps.dataset.found === "true")) return location.reload();
  const step = steps.querySelector(".step").textContent;
  if (announcer.textContent !== step) announcer.textContent = step;
  const shown = panel.querySelector(".steps");
  Object.assign(shown.dataset, steps.dataset);
  swap(shown, steps);
  if (live && Date.now() - refreshed > 2000) {
    swap(live, await fetched(location.href, "#live"));
    refreshed = Date.now();
  }
  later(live ? 600 : 250);
}

function later(delay) {
  setTimeout(() => follow().catch(lost), delay);
}

function lost() {
  say(UNREACHABLE, { problem: true });
  later(3000);
}

if (panel) later(100);

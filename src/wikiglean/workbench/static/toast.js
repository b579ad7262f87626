const toast = document.getElementById("toast");
let timer;

/** Says something at the foot of the page, with a button if there is an `action`. */
export function say(text, { action, label, problem = false } = {}) {
  const message = Object.assign(document.createElement("span"), { textContent: text });
  toast.replaceChildren(message);
  if (action) {
    toast.append(Object.assign(document.createElement("button"), { textContent: label, onclick: action }));
  }
  toast.classList.toggle("failed", problem);
  clearTimeout(timer);
  timer = setTimeout(() => toast.replaceChildren(), problem ? 20000 : 8000);
}

export const UNREACHABLE = "The workbench does not answer. Start it again with “wikiglean serve”.";

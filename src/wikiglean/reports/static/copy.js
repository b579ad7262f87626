"use strict";

// Any button with data-copy puts that text on the clipboard.
document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  try {
    await navigator.clipboard.writeText(button.dataset.copy);
  } catch {
    window.prompt("The browser keeps its clipboard closed. Copy this by hand:", button.dataset.copy);
    return;
  }
  const announcer = document.getElementById("announcer");
  const label = (button.dataset.label ??= button.textContent);
  button.textContent = announcer.textContent = "Copied";
  button.classList.add("copied");
  setTimeout(() => {
    button.textContent = label;
    announcer.textContent = "";
    button.classList.remove("copied");
  }, 1600);
});

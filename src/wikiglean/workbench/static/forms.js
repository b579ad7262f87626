// The start box, and dropping files.
import { say } from "./toast.js";

const box = document.querySelector(".box textarea");
box?.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    event.preventDefault();
    box.form.requestSubmit();
  }
});
box?.addEventListener("input", () => (box.rows = Math.min(box.value.split("\n").length, 10)));

const target = document.querySelector("[data-drop]");
const holdsFiles = (event) => target && event.dataTransfer.types.includes("Files");
document.addEventListener("dragover", (event) => {
  if (!holdsFiles(event)) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
document.addEventListener("dragleave", (event) => {
  if (!event.relatedTarget) document.body.classList.remove("dropping");
});
document.addEventListener("drop", (event) => {
  if (!holdsFiles(event)) return;
  event.preventDefault();
  document.body.classList.remove("dropping");
  target.files = event.dataTransfer.files;
  if (target.dataset.drop === "send") target.form.requestSubmit();
});

document.addEventListener("submit", (event) => {
  const limit = Number(document.body.dataset.largestUpload);
  const files = [...event.target.querySelectorAll("[type=file]")].flatMap((input) => [...input.files]);
  if (files.reduce((size, file) => size + file.size, 0) > limit) {
    event.preventDefault();
    say(`That is more than ${limit / 2 ** 20} MB. Send fewer files at a time, or use the command line.`, { problem: true });
  }
});

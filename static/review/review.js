// The keys of the review pages, and the buttons that offer earlier comments again.
"use strict";

// An Enter that comes this soon after the last one was not meant for a student just shown.
const TOO_SOON_MS = 800;

const form = document.getElementById("decision");
let hasTyped = false;
let isSent = false;
let isLeavingByEnter = false;
let lastEnter = 0;

// The mark gets the focus only here, so that without this script Enter decides nothing unasked.
(form?.elements.mark ?? document.querySelector("[autofocus]"))?.focus();
form?.elements.mark.select();
form?.addEventListener("input", () => { hasTyped = true; });
form?.addEventListener("submit", () => { isSent = true; });
addEventListener("beforeunload", (event) => {
  if ((hasTyped || form?.querySelector("#problem")) && !isSent) event.preventDefault();
});

// If Enter has led to this page, the wait begins when the page appears, however slow that was.
if (sessionStorage.leftByEnter === "true") lastEnter = Date.now();
addEventListener("pagehide", () => { sessionStorage.leftByEnter = isLeavingByEnter; });

function refuse(event) {
  event.preventDefault();
  document.getElementById("too-soon").hidden = false;
}

form?.querySelector(".primary").addEventListener("click", (event) => {
  const isSecondOfDoubleClick = event.detail > 1;
  if (isSecondOfDoubleClick && !hasTyped) refuse(event);
});

addEventListener("keydown", (event) => {
  const hasControl = event.ctrlKey || event.metaKey;
  if (event.key !== "Enter" || (event.target.id === "comment" && !hasControl)) return;
  const wouldSave = form && (hasControl || event.target.matches("#mark, .primary"));
  const isTooSoon = event.repeat || Date.now() - lastEnter < TOO_SOON_MS;
  lastEnter = Date.now();
  if (wouldSave && isTooSoon && !hasTyped) return refuse(event);
  isLeavingByEnter = true;
  if (wouldSave && hasControl) {
    event.preventDefault();
    form.querySelector(".primary").click();
  }
});

addEventListener("click", ({ target }) => {
  const earlier = target.closest("[data-comment]")?.dataset.comment;
  if (earlier === undefined) return;
  const box = form.elements.comment;
  box.value = box.value.trim() ? `${box.value.trimEnd()}\n${earlier}` : earlier;
  hasTyped = true;
  if (document.activeElement !== box) form.elements.mark.focus();
});

addEventListener("keydown", (event) => {
  const key = event.altKey && !event.ctrlKey && event.code.replace(/^(Key|Digit)/, "");
  const control = key && document.querySelector(`[data-key="${key}"]`);
  // On a Mac, Option and a key type another character, which belongs in the comment.
  const isTyping = event.target.id === "comment" && event.key.toUpperCase() !== key;
  if (!control || isTyping) return;
  event.preventDefault();
  control.click();
});

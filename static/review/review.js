// The keys of the review pages, and the buttons that offer earlier comments again.
"use strict";

const form = document.getElementById("decision");
let isUnsaved = form?.hasAttribute("data-is-unsaved");

document.querySelector("[autofocus]")?.focus();
form?.elements.mark.select();
form?.addEventListener("input", () => { isUnsaved = true; });
form?.addEventListener("submit", () => { isUnsaved = false; });
addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());

addEventListener("click", ({ target }) => {
  const earlier = target.closest("[data-comment]")?.dataset.comment;
  if (earlier === undefined) return;
  const box = form.elements.comment;
  box.value = box.value.trim() ? `${box.value.trimEnd()}\n${earlier}` : earlier;
  isUnsaved = true;
  if (document.activeElement !== box) form.elements.mark.focus();
});

addEventListener("keydown", (event) => {
  // A held Enter would accept one suggestion after another, unseen.
  if (event.key === "Enter" && event.repeat && event.target.id !== "comment") event.preventDefault();
  else if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form?.querySelector(".primary").click();
  const key = event.altKey && !event.ctrlKey && event.code.replace(/^(Key|Digit)/, "");
  const control = key && document.querySelector(`[data-key="${key}"]`);
  // On a Mac, Option and a key type another character, which belongs in the comment.
  const isTyping = event.target.id === "comment" && event.key.toUpperCase() !== key;
  if (!control || isTyping) return;
  event.preventDefault();
  control.click();
});

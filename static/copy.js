// Makes a control with data-copies copy the text of the element that it names.

function copyOnRequest() {
  addEventListener("click", async (event) => {
    if (!event.target.matches("[data-copies]")) return;
    event.preventDefault();
    const source = byId(event.target.dataset.copies);
    getSelection().selectAllChildren(source);
    const isCopied = await copyText(source.textContent).catch(() => false);
    byId("not-copied").hidden = isCopied;
    if (isCopied) showHint("Copied. Paste it into a message.");
    else source.scrollIntoView({ block: "center" });
  });
}

// Only HTTPS pages have navigator.clipboard. The older command also works on a lab's plain HTTP.
async function copyText(text) {
  if (!navigator.clipboard) return document.execCommand("copy");
  await navigator.clipboard.writeText(text);
  return true;
}

// Makes a button with data-copies copy the text of the element that it names.
import { showHint } from "./banners.js";
import { byId } from "./page.js";

export function copyOnRequest() {
  addEventListener("click", async ({ target }) => {
    if (!target.matches("[data-copies]")) return;
    const source = byId(target.dataset.copies);
    getSelection().selectAllChildren(source);
    // Only HTTPS pages have navigator.clipboard. The older command also works on a lab's plain HTTP.
    const isCopied = navigator.clipboard
      ? await navigator.clipboard.writeText(source.textContent).then(() => true, () => false)
      : document.execCommand("copy");
    showHint(isCopied ? "Copied." : "The text is selected. Please copy it yourself.");
  });
}

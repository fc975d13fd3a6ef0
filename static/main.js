// Starts the other scripts. Both games are fully playable without any of them, and the rules of
// neither are here: every move is a form that goes to the server.
import { copyOnRequest } from "./copy.js";
import { listenToPresses } from "./input.js";
import { clearAfterForget, keepTheFocus, renewAfterBack, renewWhenExpired } from "./page.js";
import { runPicker } from "./picker.js";
import { PressQueue } from "./queue.js";
import { revealComputersTurns } from "./reveal.js";
import { keepSwitches } from "./switches.js";
import { updateToolsInPlace } from "./tools.js";

// A browser that lacks any of these gets the plain forms.
const needed = [
  window.fetch, window.AbortController, window.DOMParser, window.URLSearchParams,
  window.crypto?.getRandomValues, Element.prototype.replaceChildren, Element.prototype.toggleAttribute,
];

// This runs before the page is drawn, so nothing jumps.
if (needed.every(Boolean) && window.CSS?.supports("selector(:is(a))")) {
  document.documentElement.classList.add("has-script");
  renewAfterBack();
  renewWhenExpired();
  clearAfterForget();
  runPicker();
  const queue = new PressQueue();
  listenToPresses(queue);
  revealComputersTurns(queue);
  copyOnRequest();
  updateToolsInPlace();
  keepSwitches();
  keepTheFocus();
}

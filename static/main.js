// Starts the other scripts. Both games are fully playable without any of them, and the rules of
// neither are here: every move is a form that goes to the server.
//
// webapp/web/assets.py joins the scripts of this folder in one block, with this one last. So each
// can call the functions of the others, and no two may define the same name. Use no `var`, which
// would leave the block and become global.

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

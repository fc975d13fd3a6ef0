// Starts the other scripts. Both games are fully playable without any of them, and the rules of
// neither are here: every move is a form that goes to the server.
"use strict";

// A browser that blocks storage throws on any use of it. A choice then lasts for one page.
function isSwitchedOn(name) {
  try { return localStorage.getItem(name) !== "off"; } catch { return true; }
}

function rememberSwitch(name, isOn) {
  try { localStorage.setItem(name, isOn ? "on" : "off"); } catch { /* as above */ }
}

function sendFormsInPlace(queue) {
  addEventListener("submit", (event) => {
    if (!event.target.closest("#game")) return;
    event.preventDefault();
    if (event.target === byId("ask")) {
      queue.add({ typed: byId("answer").value });
      byId("answer").value = "";
    } else {
      queue.add({ button: (event.submitter ?? event.target.querySelector("button")).cloneNode(true) });
    }
  });
  addEventListener("click", (event) => {
    if (event.target !== byId("retry")) return;
    focusNextStep();
    queue.send();
  });
}

// A letter plays cherries. A digit goes to the advisor's input, wherever the focus was.
function listenToKeys(queue) {
  addEventListener("keydown", (event) => {
    const isTyping = event.target.matches("input[type=text], select, textarea");
    if (isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if (/^[0-9-]$/.test(event.key)) byId("answer")?.focus({ preventScroll: true });
    else if (/^[a-z]$/i.test(event.key) && byId("shortcuts")?.checked) {
      const key = event.key.toUpperCase();
      const isSending = document.documentElement.classList.contains("is-sending");
      if (isSending || keyButton(key)) queue.add({ key });
    }
  });
}

function showShortcuts() {
  const isOn = Boolean(byId("shortcuts")?.checked);
  document.documentElement.classList.toggle("has-shortcuts", isOn);
  for (const button of document.querySelectorAll("[data-key]")) {
    if (isOn) button.setAttribute("aria-keyshortcuts", button.dataset.key);
    else button.removeAttribute("aria-keyshortcuts");
  }
}

function restoreSwitches() {
  const [shortcuts, trace] = [byId("shortcuts"), byId("trace")];
  if (shortcuts) shortcuts.checked = isSwitchedOn("shortcuts");
  if (trace) trace.open = isSwitchedOn("trace");
  showShortcuts();
}

function keepSwitches() {
  addEventListener("change", (event) => {
    if (event.target !== byId("shortcuts")) return;
    rememberSwitch("shortcuts", event.target.checked);
    showShortcuts();
  });
  addEventListener("click", (event) => {
    if (event.target.closest("#trace summary") && !event.defaultPrevented) {
      rememberSwitch("trace", !byId("trace").open);
    }
  });
  addEventListener("DOMContentLoaded", restoreSwitches);
  addEventListener("pageupdate", showShortcuts);
}

// This runs before the page is drawn, so nothing jumps.
{
  const queue = new MoveQueue();
  document.documentElement.classList.add("has-script");
  renewAfterBack();
  ignoreSecondClicks();
  ignoreSecondPresses();
  sendFormsInPlace(queue);
  listenToKeys(queue);
  keepSwitches();
  addEventListener("DOMContentLoaded", focusNextStep);
}

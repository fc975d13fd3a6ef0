// Shows what became of each press: waiting to be sent, ignored, or dropped with a reason.

const HINT_MS = 1500;
const READING_MS = 4000;  // A reason stays at least this long, however quickly the player goes on.
const MOST_NAMES = 6;

function showSending(names, linkName, isStalled) {
  document.documentElement.classList.toggle("is-sending", names.length > 0 && !isStalled);
  const sending = byId("sending");
  if (!sending) return;
  const more = names.length > MOST_NAMES ? ` and ${names.length - MOST_NAMES} more` : "";
  const list = names.slice(0, MOST_NAMES).join(", ") + more + (linkName ? `, then ${linkName}` : "");
  sending.hidden = !names.length;
  sending.dataset.value = names.length;
  sending.textContent = names.length ? `${isStalled ? "Waiting" : "Sending"}: ${list}` : "";
}

function showTrouble(text, { canRetry = false } = {}) {
  if (!byId("trouble")) return;
  // A screen reader would read the same text again at each retry.
  if (byId("trouble-text").textContent !== text) byId("trouble-text").textContent = text;
  byId("trouble").hidden = false;
  byId("trouble").dataset.since = performance.now();
  byId("retry").hidden = !canRetry;
  byId("dismiss").textContent = canRetry ? "Discard" : "Close";
}

function hideTrouble() {
  if (!byId("trouble")) return;
  byId("trouble").hidden = true;
  byId("trouble-text").textContent = "";
}

function clearOldTrouble() {
  byId("ignored")?.replaceChildren();
  if (performance.now() - byId("trouble")?.dataset.since > READING_MS) hideTrouble();
}

// Says briefly why a press was ignored.
function showHint(text) {
  const words = document.createElement("span");
  words.className = "pill";
  words.textContent = text;
  byId("ignored")?.replaceChildren(words);
  setTimeout(() => words.remove(), HINT_MS);
}

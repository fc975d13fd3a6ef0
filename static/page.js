// Puts the server's HTML in place of the page's, and looks after the focus and the news.
"use strict";

const PATIENCE_MS = 10000;  // How long an answer from the server is waited for.
const byId = (id) => document.getElementById(id);

// Returns the page that the server sends. Throws if there is none that settles what happened.
async function fetchPage(address, options = {}) {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const response = await fetch(address, { cache: "no-store", signal, ...options });
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  if (response.status >= 500 || !fresh.getElementById("main")) throw new RangeError(response.status);
  if (response.ok) history.replaceState(null, "", response.url);
  return fresh;
}

function showPage(fresh) {
  const focused = document.activeElement;
  const followsTheGame = focused.matches("#move *") && focused.matches(".primary");
  const wasPicking = focused.closest("[data-closes]");
  for (const element of fresh.querySelectorAll("[autofocus]")) element.autofocus = false;
  document.title = fresh.title;
  morph(byId("main"), fresh.getElementById("main"));
  const isLost = !focused.isConnected || focused.disabled || focused === document.body;
  if (isLost || followsTheGame || wasPicking) focusNextStep();
  tellNews();
  dispatchEvent(new Event("pageupdate"));
}

// On a touch screen the advisor's input is passed over, so that no keyboard rises over the cards.
function focusNextStep() {
  const isTouch = matchMedia("(pointer: coarse)").matches;
  const places = ["#move [aria-invalid]", "#move .primary", isTouch ? "#status" : "#answer", "#ending"];
  places.map((place) => document.querySelector(place)).find(Boolean)?.focus({ preventScroll: true });
}

// A new node is spoken even if its words are the same as the last.
function tellNews() {
  const parts = document.querySelectorAll("#main [data-news], #move .error");
  const words = document.createElement("span");
  words.textContent = [...parts].map((part) => part.textContent).join(" ").replace(/\s+/g, " ").trim();
  byId("news")?.replaceChildren(words);
}

function showTrouble(text, canRetry) {
  if (!byId("trouble")) return;
  byId("trouble").hidden = !text;
  byId("trouble-text").textContent = text;
  byId("retry").hidden = !canRetry;
}

// Some browsers show a kept copy on Back, whatever the server said. It stays hidden until renewed.
function renewAfterBack() {
  const root = document.documentElement;
  const isPrivate = () => Boolean(byId("game") || byId("note"));
  const cameBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  root.classList.toggle("is-old", cameBack);
  addEventListener("pagehide", () => root.classList.toggle("is-old", isPrivate()));
  addEventListener("pageshow", async () => {
    try {
      if (root.classList.contains("is-old") && isPrivate()) showPage(await fetchPage(location.href));
      root.classList.remove("is-old");
    } catch {
      location.reload();
    }
  });
}

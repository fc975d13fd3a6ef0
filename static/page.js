// Puts the server's HTML in place of the page's, and looks after the focus and screen readers.

const TIMEOUT_MS = 10000;  // How long an answer from the server is waited for.
const FORGOTTEN_KEY = "forgotten";

function byId(id) {
  return document.getElementById(id);
}

// Returns the page that the server sends. Throws if there is none that settles what happened.
async function fetchPage(address, options = {}) {
  const stopper = new AbortController();
  const timer = setTimeout(() => stopper.abort(), TIMEOUT_MS);
  try {
    const response = await fetch(address, { cache: "no-store", signal: stopper.signal, ...options });
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    if (response.status >= 500 || !fresh.getElementById("main")) throw new RangeError(response.status);
    const own = new URL(response.headers.get("Content-Location") ?? response.url, location.href);
    if (response.ok && own.href !== location.href) history.replaceState(null, "", own);
    return fresh;
  } finally {
    clearTimeout(timer);
  }
}

function showPage(fresh) {
  dispatchEvent(new Event("beforepageupdate"));
  const focused = document.activeElement;
  const wasOnMainButton = focused.matches("#move .primary");
  for (const element of fresh.querySelectorAll("[autofocus]")) element.removeAttribute("autofocus");
  document.title = fresh.title;
  morph(byId("main"), fresh.getElementById("main"));
  document.querySelector("#move .error")?.closest("details")?.setAttribute("open", "");
  const isLost = !focused.isConnected || focused.disabled || focused === document.body;
  if (isLost || wasOnMainButton) focusNextStep();
  announceChanges();
  dispatchEvent(new Event("pageupdate"));
}

// On a touch screen the advisor's input is passed over, so that no keyboard rises over the cards.
function focusNextStep() {
  const input = matchMedia("(pointer: coarse)").matches ? [] : ["#answer"];
  for (const place of ["#move [aria-invalid]", "#move .primary", ...input, "#ending", "#status"]) {
    const element = document.querySelector(place);
    element?.focus({ preventScroll: true });
    if (element === document.activeElement) break;  // A hidden button does not take the focus.
  }
  dispatchEvent(new Event("focusmoved"));
}

function keepTheFocus() {
  addEventListener("DOMContentLoaded", focusNextStep);
  addEventListener("animationend", ({ target }) => {
    if (target.matches(".after-result") && document.activeElement.id === "status") focusNextStep();
  });
}

function announceChanges() {
  const parts = document.querySelectorAll("#main [data-announce], #move .error");
  announce([...parts].map((part) => part.textContent).join(" "));
}

// A new node is spoken even if its words are the same as the last.
function announce(text) {
  const words = document.createElement("span");
  words.textContent = text.replace(/\s+/g, " ").trim();
  byId("announcer")?.replaceChildren(words);
}

// Some browsers show a kept copy on Back, whatever the server said. It stays hidden until renewed.
function renewAfterBack() {
  const root = document.documentElement;
  const isPrivate = () => Boolean(byId("game") || byId("note"));
  const cameBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  root.classList.toggle("is-old", cameBack);
  addEventListener("pagehide", () => root.classList.toggle("is-old", isPrivate()));
  addEventListener("pageshow", async ({ persisted }) => {
    try {
      if (root.classList.contains("is-old") && isPrivate()) showPage(await fetchPage(location.href));
      if (persisted) resetSettings();
      root.classList.remove("is-old");
    } catch {
      location.reload();
    }
  });
}

// A list that applies at once, such as Decks, has autocomplete="off", so that a browser does not
// fill it in on Back. This makes its form show the values that the rest of the page assumes.
function resetSettings() {
  for (const list of document.querySelectorAll("select[autocomplete=off]")) list.form.reset();
}

// The tab in which the games were forgotten tells the others, through a change of localStorage.
function clearAfterForget() {
  addEventListener("DOMContentLoaded", () => {
    if (byId("note")?.dataset.note !== "forgotten") return;
    try {
      localStorage.setItem(FORGOTTEN_KEY, "now");
      localStorage.removeItem(FORGOTTEN_KEY);
    } catch { /* A browser that blocks storage blocks cookies too, so it has no games. */ }
  });
  addEventListener("storage", ({ key, newValue }) => {
    if (key !== FORGOTTEN_KEY || !newValue || !byId("game")) return;
    byId("main").replaceChildren();
    location.replace(location.pathname);
  });
}

// The page of today's deal is loaded again when the day has turned. A timer alone would not do,
// since it stops while a phone sleeps.
function renewWhenExpired() {
  const loadedAt = Date.now();
  setInterval(() => {
    const seconds = document.querySelector("[data-expires-in]")?.dataset.expiresIn;
    if (Date.now() > loadedAt + seconds * 1000) location.reload();
  }, 1000);
}

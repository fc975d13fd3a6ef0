// Sends presses to the server one at a time, in the order in which they were made.
//
// A press is { name, findButton, fields }. It looks for its button only when its turn comes, so it
// is sent with the hidden step field from the previous press's response. `fields` holds whatever had
// been typed or chosen in the button's form at the time of the press.

const RETRY_MS = 3000;

function pressOfButton(button) {
  const meaning = meaningOf(button);
  const visibleFields = [...button.form.elements].filter((field) => field.matches("select, [type=text]"));
  return {
    name: button.dataset.name ?? button.firstChild.textContent.trim(),
    findButton: () => formButtons().find((other) => meaningOf(other) === meaning),
    fields: visibleFields.map((field) => [field.name, field.value]),
  };
}

function pressOfKey(letter, name) {
  return { name, findButton: () => formButtons().find((other) => other.dataset.key === letter), fields: [] };
}

class PressQueue {
  #presses = [];  // The first one is under way, or has failed.
  #request = null;  // That of the first press. A retry sends the very same one.
  #link = null;  // One that was clicked, and waits for the presses.
  #dropped = [];  // The names of the presses that were dropped since the queue was last empty.
  #isSending = false;
  #isInDoubt = false;  // Whether a discarded press may have changed the game after all.
  #timer = 0;
  hasFailed = false;

  constructor() {
    addEventListener("online", () => this.send());
    addEventListener("beforeunload", (event) => this.length && byId("game") && event.preventDefault());
  }

  get length() {
    return this.#presses.length;
  }

  add(press) {
    if (!this.length && !canBePressed(press.findButton())) {
      return showHint(`${press.name} is not possible now.`);
    }
    if (!this.length) clearOldTrouble();
    this.#presses.push(press);
    this.send();
    this.#show();
  }

  followWhenEmpty(link) {
    this.#link = { address: link.href, name: link.textContent.trim() };
    this.#show();
  }

  // Closes the banner, and gives up the presses that could not be sent.
  // The server may already have applied the first of them.
  clear() {
    hideTrouble();
    if (this.hasFailed) {
      this.#presses = [];
      this.#isInDoubt = true;
      showTrouble("The first press may have counted, so this page may be out of date.");
    }
    if (!this.length) this.#finish({ followsLink: false });
    this.#show();
  }

  // Shows the game as the server has it, as soon as the server answers.
  async #catchUp() {
    const fresh = await fetchPage(location.href).catch(() => null);
    if (!this.#isInDoubt || this.length || this.#isSending) return;
    if (!fresh) return void setTimeout(() => this.#catchUp(), RETRY_MS);
    this.#isInDoubt = false;
    hideTrouble();
    showPage(fresh);
  }

  async send() {
    if (this.#isSending || !this.length) return;
    clearTimeout(this.#timer);
    this.#isSending = true;
    while ((this.#request ??= this.#nextRequest())) {
      const request = this.#request;
      this.#show();
      const fresh = await postPress(request).catch(() => null);
      if (request !== this.#request) continue;  // The player has given it up meanwhile.
      if (!fresh) break;
      this.#confirm(fresh);
    }
    this.#isSending = false;
    this.hasFailed = this.length > 0;
    if (this.hasFailed) this.#timer = setTimeout(() => this.send(), RETRY_MS);
    else this.#finish({ followsLink: !this.#dropped.length });
    this.#show();
  }

  // Returns the request for the first press that is still possible, and drops those before it.
  #nextRequest() {
    while (this.length) {
      const button = this.#presses[0].findButton();
      if (canBePressed(button)) return requestFor(button, this.#presses[0].fields);
      this.#drop(1, button ? "The game ended first" : "The game had moved on");
    }
    return null;
  }

  #confirm(fresh) {
    const game = fresh.getElementById("game");
    const wasAlreadyApplied = game?.dataset.attempt === this.#request.body.get("attempt");
    const staleNote = fresh.querySelector("[data-note=stale]");
    if (wasAlreadyApplied) staleNote?.remove();
    if (this.hasFailed || this.#isInDoubt) hideTrouble();
    this.#isInDoubt = false;
    this.#presses.shift();
    this.#request = null;
    this.hasFailed = false;
    showPage(fresh);
    if (!game) this.#drop(this.length, "The server refused a move");
    else if (staleNote && !wasAlreadyApplied) this.#drop(this.length, "Another tab had changed the game");
    if (!game || (staleNote && !wasAlreadyApplied)) this.#link = null;
  }

  #drop(count, reason) {
    if (!count) return;
    this.#dropped.push(...this.#presses.splice(0, count).map((press) => press.name));
    showTrouble(`${reason}, so this was not sent: ${this.#dropped.join(", ")}.`);
  }

  // A link is not followed after a press was dropped, because the player would miss the reason.
  #finish({ followsLink }) {
    const link = this.#link;
    if (link && this.#dropped.length) showHint(`The link “${link.name}” was not followed.`);
    this.#request = this.#link = null;
    this.#dropped = [];
    this.hasFailed = false;
    resetSettings();
    if (document.activeElement.matches("body, #trouble *")) focusNextStep();
    if (link && followsLink) location.assign(link.address);
    if (this.#isInDoubt) this.#catchUp();
  }

  #show() {
    const names = this.#presses.map((press) => press.name);
    showSending(names, this.#link?.name, !this.#isSending);
    const pressed = this.#presses.map((press) => press.findButton());
    for (const button of formButtons()) {
      const count = pressed.filter((other) => other === button).length;
      if (count) button.dataset.waiting = count;
      else delete button.dataset.waiting;
      if (this.length) button.disabled = false;  // By its turn, Undo may have something to undo.
    }
    if (this.hasFailed) {
      const text = `${names[0]} is not confirmed: no answer from the server. Your presses are kept.`;
      showTrouble(text, { canRetry: true });
    }
  }
}

function formButtons() {
  return [...document.querySelectorAll("main button")].filter((button) => button.form);
}

// Two buttons with the same meaning are the same button, even on two versions of the page.
function meaningOf({ id, form, name, value }) {
  return id || [form.id, form.dataset.question, name, value].join();
}

// New game is hidden until the last game's result has been seen.
function canBePressed(button) {
  if (!button || button.disabled) return false;
  return !button.closest(".after-result") || getComputedStyle(button).visibility === "visible";
}

function requestFor(button, fields) {
  const body = new URLSearchParams(new FormData(button.form));
  for (const [name, value] of fields) body.set(name, value);
  if (button.name) body.set(button.name, button.value);
  body.set("attempt", crypto.getRandomValues(new Uint32Array(2)).join("-"));
  return { address: button.getAttribute("formaction") ?? button.form.getAttribute("action"), body };
}

function postPress({ address, body }) {
  return fetchPage(address, { method: "POST", body, headers: { Prefer: "return=representation" } });
}

// Sends moves to the server one at a time, in the order in which they were made.
"use strict";

// A move is { typed }, { key } or { button }. It finds its form only when its turn comes, so it
// carries the step of the page that the move before it brought.
class MoveQueue {
  #waiting = [];
  #unconfirmed = null;  // The request under way, or the one that failed.
  #isSending = false;

  add(move) {
    if (this.#unconfirmed && !this.#isSending) {
      if (move.typed !== undefined) {
        this.#waiting.push(move);
        return this.#offerRetry();
      }
      // A button replaces a failed move. Both have one step, so at most one of them can count.
      this.#unconfirmed = null;
      this.#waiting = [];
    }
    this.#waiting.push(move);
    this.send();
  }

  async send() {
    if (this.#isSending) return;
    this.#setSending(true);
    showTrouble("");
    try {
      while ((this.#unconfirmed ??= this.#nextRequest())) {
        const { address, body } = this.#unconfirmed;
        this.#confirm(await fetchPage(address, { method: "POST", body }), body);
      }
    } catch {
      this.#offerRetry();
    }
    this.#setSending(false);
  }

  #setSending(isSending) {
    this.#isSending = isSending;
    document.documentElement.classList.toggle("is-sending", isSending);
  }

  #nextRequest() {
    while (this.#waiting.length) {
      const request = requestFor(this.#waiting[0]);
      if (!request && this.#waiting[0].key === undefined) return this.#dropWaiting();
      this.#waiting.shift();
      if (request) return request;
    }
    return null;
  }

  #confirm(fresh, sent) {
    const game = fresh.getElementById("game")?.dataset;
    const isOurs = game?.attempt === sent.get("attempt");
    if (isOurs) fresh.querySelector("[data-note=stale]")?.remove();  // An earlier try had counted.
    this.#unconfirmed = null;
    showPage(fresh);
    if (!isOurs && game?.step !== sent.get("step")) this.#dropWaiting();  // Another tab has moved.
  }

  #dropWaiting() {
    const names = this.#waiting.splice(0).map(nameOf);
    if (names.length) showTrouble(`The game had moved on, so this was not sent: ${names.join(", ")}.`);
    return null;
  }

  #offerRetry() {
    const names = this.#waiting.map(nameOf).join(", ");
    const cause = `Your move (${this.#unconfirmed.name}) is not confirmed: the server is busy or out of reach.`;
    showTrouble(`${cause} Trying again cannot move twice.${names && ` Then come: ${names}.`}`, true);
  }
}

function nameOf(move) {
  const button = move.button ?? (move.key && keyButton(move.key));
  return move.typed ?? (button?.firstChild.textContent.trim() || move.key);
}

function keyButton(key) {
  return [...document.querySelectorAll("[data-key]")].find((button) => button.dataset.key === key);
}

// Returns the page's button that means what a copy of an earlier one meant, if there still is one.
function sameButton(copy) {
  const meaning = (button) => [button.name, button.value, button.textContent].join();
  return [...document.querySelectorAll("#game button:enabled")].find((b) => meaning(b) === meaning(copy));
}

function requestFor(move) {
  const button = move.button ? sameButton(move.button) : move.key && keyButton(move.key);
  const form = move.typed === undefined ? button?.form : byId("ask");
  if (!form) return null;
  const body = new URLSearchParams(new FormData(form));
  if (button?.name) body.set(button.name, button.value);
  if (move.typed !== undefined) body.set("answer", move.typed);
  body.set("attempt", crypto.getRandomValues(new Uint32Array(2)).join("-"));
  const address = button?.getAttribute("formaction") ?? form.getAttribute("action");
  return { address, body, name: nameOf(move) };
}

// Shows the computer's turn in cherries card by card. The page already holds the finished round,
// and this only hides parts of it for a moment, so no press ever has to wait.

const FIRST_CARD_MS = 250;
const AFTER_BUST_MS = 800;  // Time to see the human's own last card first.
const CARD_MS = 500;

function revealComputersTurns(queue) {
  let finish = null;  // Ends the turn that is being shown.

  function skip() {
    finish?.();
    finish = null;
  }

  addEventListener("beforepageupdate", skip);
  addEventListener("pageupdate", () => {
    const isWanted = matchMedia("(prefers-reduced-motion: no-preference)").matches;
    if (isWanted && !queue.length && byId("computer-hand")?.dataset.turn) finish = revealTurn(skip);
  });
  addEventListener("click", skip, { capture: true });
  addEventListener("keydown", (event) => {
    // The focus is about to move to Continue, which this same key must not press too.
    const wouldPress = ["Enter", " "].includes(event.key) && event.target.id === "status";
    if (finish && wouldPress) event.preventDefault();
    if (!event.repeat) skip();
  }, { capture: true });
}

// Starts to show the turn, and calls `onEnd` after its last card. Returns a function that ends it.
function revealTurn(onEnd) {
  const [game, hand] = [byId("game"), byId("computer-hand")];
  const turn = JSON.parse(hand.dataset.turn);
  const texts = [...game.querySelectorAll("[data-during-reveal]")].map((part) => [part, part.textContent]);
  const wait = byId("human-side").matches(".bust") ? AFTER_BUST_MS : FIRST_CARD_MS;
  const timers = turn.map((card, index) => setTimeout(showComputersCards, wait + index * CARD_MS, index + 1, card));
  timers.push(setTimeout(onEnd, wait + turn.length * CARD_MS));

  const [, , firstSize, leftAfterFirst] = turn[0];
  showComputersCards(0, [0, false, firstSize, leftAfterFirst + 1]);
  for (const [part] of texts) part.textContent = part.dataset.duringReveal;
  game.classList.add("revealing");
  announce(byId("during-reveal").textContent);
  if (document.activeElement.matches("body, #move *")) byId("status").focus({ preventScroll: true });
  dispatchEvent(new Event("focusmoved"));

  return () => {
    timers.forEach(clearTimeout);
    showComputersCards(turn.length, turn[turn.length - 1]);
    for (const [part, text] of texts) part.textContent = text;
    game.classList.remove("revealing");
    announceChanges();
    if (document.activeElement.matches("body, #status")) focusNextStep();
  };
}

// Shows the computer's first few cards. The list is a TurnedCard of cherries/view_model.py.
function showComputersCards(count, [score, isBust, size, cardsLeft]) {
  const hand = byId("computer-hand");
  for (const [index, slot] of [...hand.children].entries()) {
    slot.hidden = index >= count;
    slot.classList.toggle("turning", index === count - 1);
  }
  hand.dataset.size = size;
  byId("computer-side").classList.toggle("bust", isBust);
  byId("computer-score").lastElementChild.textContent = score;
  byId("cards-left").textContent = cardsLeft;
}

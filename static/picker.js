// Makes the up card's picker behave like a dialog. Without this, it is a plain <details>.
import { showHint } from "./banners.js";
import { hasModifier, letterOf } from "./input.js";
import { byId, focusNextStep } from "./page.js";

const NUMBERS_OF_LETTERS = { A: "1", T: "10", J: "11", Q: "12", K: "13" };

export function runPicker() {
  let digits = "";  // Typed since the picker opened. "1" marks the ace, and then "2" the queen.
  addEventListener("click", (event) => {
    const picker = byId("up-card-picker");
    if (event.target.closest("#up-card")) {
      event.preventDefault();
      digits = "";
      if (picker.open) close();
      else open();
    } else if (picker?.open && !isOnBackground(event.target)) {
      if (event.target.closest("#close-picker")) event.preventDefault();
      close();
    }
  });
  addEventListener("keydown", (event) => {
    if (!byId("up-card-picker")?.open || hasModifier(event)) return;
    const isDigit = /^\d$/.test(event.key);
    if (isDigit) digits = digits === "1" ? digits + event.key : event.key;
    const marked = choice(isDigit ? digits : NUMBERS_OF_LETTERS[letterOf(event)]);
    if (event.key === "Escape") close();
    else if (event.key === "Tab") moveFocus(event.shiftKey ? -1 : 1);
    else if (marked) marked.focus();
    else if (isDigit) refuse(digits);
    else return;
    event.preventDefault();
  });
}

function isOnBackground(target) {
  return target.closest(".picker") && !target.closest("a, button");
}

function choice(number) {
  return byId("table").querySelector(`button[value="${number}"]`);
}

function refuse(number) {
  showHint(`${number} is not a card.`);
  byId("close-picker").focus();
}

function open() {
  byId("up-card-picker").open = true;
  byId("table").querySelector("[aria-current]").focus();
}

function close() {
  byId("up-card-picker").open = false;
  focusNextStep();
}

// The focus goes round within the picker.
function moveFocus(by) {
  const controls = [...byId("table").querySelectorAll("a, button")];
  const place = controls.indexOf(document.activeElement) + by;
  controls[(place + controls.length) % controls.length].focus();
}

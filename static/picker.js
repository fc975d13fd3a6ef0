// Makes the up card's picker behave like a dialog. Without this, it is a plain <details>.

const NUMBERS_OF_LETTERS = { A: "1", T: "10", J: "11", Q: "12", K: "13" };

function runPicker() {
  let digits = "";  // Typed since the picker opened. "1" marks the ace, and then "2" the queen.
  addEventListener("click", (event) => {
    const picker = byId("up-card-picker");
    if (event.target.closest("#up-card")) {
      event.preventDefault();
      digits = "";
      if (picker.open) closePicker();
      else openPicker();
    } else if (picker?.open && !isOnPickersBackground(event.target)) {
      if (event.target.closest("#close-picker")) event.preventDefault();
      closePicker();
    }
  });
  addEventListener("keydown", (event) => {
    if (!byId("up-card-picker")?.open || hasModifier(event)) return;
    const isDigit = /^\d$/.test(event.key);
    if (isDigit) digits = digits === "1" ? digits + event.key : event.key;
    const marked = upCardButton(isDigit ? digits : NUMBERS_OF_LETTERS[letterOf(event)]);
    if (event.key === "Escape") closePicker();
    else if (event.key === "Tab") moveFocusInPicker(event.shiftKey ? -1 : 1);
    else if (marked) marked.focus();
    else if (isDigit) refuseUpCard(digits);
    else return;
    event.preventDefault();
  });
}

function isOnPickersBackground(target) {
  return target.closest(".picker") && !target.closest("a, button");
}

function upCardButton(number) {
  return byId("table").querySelector(`button[value="${number}"]`);
}

function refuseUpCard(number) {
  showHint(`${number} is not a card.`);
  byId("close-picker").focus();
}

function openPicker() {
  byId("up-card-picker").open = true;
  byId("table").querySelector("[aria-current]").focus();
}

function closePicker() {
  byId("up-card-picker").open = false;
  focusNextStep();
}

// The focus goes round within the picker.
function moveFocusInPicker(by) {
  const controls = [...byId("table").querySelectorAll("a, button")];
  const place = controls.indexOf(document.activeElement) + by;
  controls[(place + controls.length) % controls.length].focus();
}

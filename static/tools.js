// Helps the pages outside the games: the calculator, the shuffle, the checker and the class page.

function updateToolsInPlace() {
  let updates = Promise.resolve();  // They run one after another, so that quick presses all count.

  // `findButton` is called when the update's turn comes, on the page that the last one brought.
  function update(form, findButton = () => null) {
    updates = updates.then(() => {
      const [query, button] = [new URLSearchParams(new FormData(form)), findButton()];
      if (button) query.set(button.name, button.value);
      const address = `${form.action}?${query}`;
      return fetchPage(address).then(showPage, () => location.assign(address));
    });
  }

  addEventListener("change", ({ target }) => {
    if (target.matches("[data-applies]")) update(target.form);
  });
  addEventListener("input", ({ target }) => {
    if (target.form?.id === "check") keepTheLastGiven(target, target.form.elements);
  });
  addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (!button?.form?.matches("[data-in-place]")) return;
    event.preventDefault();
    update(button.form, () => byId(button.id) ?? button);
  });
  addEventListener("keydown", (event) => {
    if (event.target.matches("input, select, textarea") || hasModifier(event)) return;
    const buttons = [...document.querySelectorAll("[data-in-place] [aria-keyshortcuts]")];
    const button = buttons.find((other) => other.getAttribute("aria-keyshortcuts") === event.key);
    if (!button) return;
    event.preventDefault();
    button.click();
  });
  addEventListener("DOMContentLoaded", keepRefreshing);
}

// On /check/, a paste takes the place of a chosen file, and a file that of a paste.
function keepTheLastGiven(changed, { transcript, file, box_fingerprint }) {
  if (changed === transcript) file.value = "";
  if (changed === file) box_fingerprint.value = "any";
}

// A part with data-refresh-seconds is fetched again and again. It says so if that fails.
function keepRefreshing() {
  const part = document.querySelector("[data-refresh-seconds]");
  if (!part) return;
  setTimeout(async () => {
    const fresh = document.hidden ? undefined : await fetchPage(location.href).catch(() => null);
    if (fresh?.getElementById(part.id)) morph(part, fresh.getElementById(part.id));
    else if (!document.hidden) byId("out-of-date").hidden = false;
    keepRefreshing();
  }, part.dataset.refreshSeconds * 1000);
}

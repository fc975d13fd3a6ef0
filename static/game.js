// Comforts for the keyboard. Both games are fully playable without this file.
"use strict";

(() => {
  const root = document.documentElement;
  const RESEND_AFTER_MS = 2000;

  // A browser that blocks storage throws on any use of it. The choice then lasts for one page.
  function recall(storage, name) {
    try { return window[storage].getItem(name); } catch { return null; }
  }
  function remember(storage, name, value) {
    try { window[storage].setItem(name, value); } catch { /* as above */ }
  }

  function setShortcuts(isOn) {
    root.classList.toggle("has-shortcuts", isOn);
    for (const button of document.querySelectorAll("[data-key]")) {
      if (isOn) button.setAttribute("aria-keyshortcuts", button.dataset.key);
      else button.removeAttribute("aria-keyshortcuts");
    }
  }

  function shortcutButton(event) {
    const isTyping = event.target.matches("input[type=text], select, textarea");
    const isCombination = event.ctrlKey || event.metaKey || event.altKey;
    if (isTyping || isCombination || !root.classList.contains("has-shortcuts")) return undefined;
    const buttons = [...document.querySelectorAll("[data-key]")];
    return buttons.find((button) => button.dataset.key === event.key.toUpperCase());
  }

  // A held key repeats into the next page, so only its first press may act.
  function onKeyDown(event) {
    const pressesButton = event.key === "Enter" || (event.key === " " && event.target.matches("button"));
    if (!event.repeat) shortcutButton(event)?.click();
    else if (pressesButton) event.preventDefault();
  }

  // The server would refuse a form sent twice, with a note. Not sending it spares the note.
  function onSubmit(event) {
    if (event.timeStamp < Number(root.dataset.busyUntil)) return event.preventDefault();
    root.dataset.busyUntil = event.timeStamp + RESEND_AFTER_MS;
    remember("sessionStorage", "last-form", event.target.id);
  }

  // On a touch screen the advisor's input declines the focus, so a screen reader starts on the news.
  function placeFocus() {
    const isTapping = matchMedia("(pointer: coarse)").matches && !root.classList.contains("was-typing");
    const places = ["#move [aria-invalid]", "#move .primary", ...(isTapping ? ["#error", "#status"] : [])];
    places.map((place) => document.querySelector(place)).find(Boolean)?.focus({ preventScroll: true });
  }

  function offerShortcuts() {
    const toggle = document.getElementById("shortcuts");
    if (!toggle) return;
    toggle.checked = root.classList.contains("has-shortcuts");
    setShortcuts(toggle.checked);
    toggle.addEventListener("change", () => {
      setShortcuts(toggle.checked);
      remember("localStorage", "shortcuts", toggle.checked ? "on" : "off");
    });
  }

  // This runs before the page is drawn, so nothing jumps and no repeat of a key slips through.
  root.classList.add("has-script");
  root.classList.toggle("was-typing", recall("sessionStorage", "last-form") === "ask");
  setShortcuts(recall("localStorage", "shortcuts") !== "off");
  addEventListener("keydown", onKeyDown);
  addEventListener("submit", onSubmit);
  addEventListener("DOMContentLoaded", placeFocus);
  addEventListener("DOMContentLoaded", offerShortcuts);
  addEventListener("pageshow", (event) => event.persisted && delete root.dataset.busyUntil);
})();

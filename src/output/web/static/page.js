// Copy buttons and a quiet refresh. Every page works without them.
"use strict";

const REFRESH_TIMEOUT_MS = 10000;

async function copy(code, button) {
  getSelection().selectAllChildren(code);
  let copied = true;
  try {
    await navigator.clipboard.writeText(code.textContent.trimEnd());
  } catch {
    // The clipboard API exists only on HTTPS and localhost.
    copied = document.execCommand("copy");
  }
  if (copied) getSelection().removeAllRanges();
  button.textContent = copied ? "Copied" : "Selected";
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

function addCopyButtons(page) {
  for (const code of page.querySelectorAll("pre > code")) {
    const button = document.createElement("button");
    button.textContent = "Copy";
    code.after(button);
  }
}

function isSameKind(node, other) {
  return node.nodeName === other.nodeName && node.id === other.id && node.className === other.className;
}

// Changes only what differs, so that the reader keeps the focus, the selection, what is typed and what is unfolded.
function patch(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  if (old.matches("input, select, pre > button")) return;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (name === "open" || old.getAttribute(name) === fresh.getAttribute(name)) continue;
    if (fresh.hasAttribute(name)) old.setAttribute(name, fresh.getAttribute(name));
    else old.removeAttribute(name);
  }
  let next = old.firstChild;
  for (const child of [...fresh.childNodes]) {
    // An element's match may lie further on. Text is cheap to make again, and must not skip an element.
    let match = next;
    while (match && child.nodeType === Node.ELEMENT_NODE && !isSameKind(match, child)) match = match.nextSibling;
    if (match && isSameKind(match, child)) {
      while (next !== match) next = remove(next);
      patch(match, child);
      next = match.nextSibling;
    } else {
      old.insertBefore(child, next);
    }
  }
  while (next) next = remove(next);
}

// Returns the node that followed it.
function remove(node) {
  const following = node.nextSibling;
  node.remove();
  return following;
}

function admit(reason) {
  const notice = document.getElementById("stale");
  notice.querySelector("b").textContent = reason;
  notice.hidden = false;
}

async function refresh() {
  if (document.hidden) return;
  let fresh = null;
  try {
    const reply = await fetch(location.href, { signal: AbortSignal.timeout(REFRESH_TIMEOUT_MS) });
    fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
  } catch {
    // The notice below says so.
  }
  // A proxy's error or login page lacks the attribute.
  if (!fresh?.body.dataset.refresh) {
    admit("stagewatch does not answer.");
    return;
  }
  // A row can move, and the focus goes with its link.
  const focused = document.activeElement.href;
  addCopyButtons(fresh);
  patch(document.querySelector("main"), fresh.querySelector("main"));
  document.title = fresh.title;
  document.body.dataset.refresh = fresh.body.dataset.refresh;
  if (focused && document.activeElement.href !== focused) {
    [...document.links].find((link) => link.href === focused)?.focus({ preventScroll: true });
  }
}

function keepFresh() {
  setTimeout(() => refresh().finally(keepFresh), document.body.dataset.refresh * 1000);
}

addCopyButtons(document);
document.addEventListener("click", ({ target }) => {
  if (target.matches("pre > button")) copy(target.previousElementSibling, target);
});
// After Back, the browser restores what was last typed, which is the filter of the page that was left.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  for (const form of document.forms) form.reset();
  if (document.body.dataset.refresh) refresh();
});
if (document.body.dataset.refresh) {
  keepFresh();
  document.addEventListener("visibilitychange", refresh);
}

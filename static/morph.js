// Makes one element look like another, reusing the nodes that it has. A reused node keeps its
// focus, its scroll position and whatever has been typed into it.

function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
  } else if (!old.hasAttribute("data-keep")) {
    morphAttributes(old, fresh);
    morphChildren(old, fresh);
  }
}

function morphAttributes(old, fresh) {
  // Whether a panel or the picker is open is the player's choice.
  if (old.matches("details")) fresh.toggleAttribute("open", old.open);
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
}

// No node is ever moved, since that would take its focus. What lies before a match is removed.
function morphChildren(old, fresh) {
  let next = old.firstChild;
  for (const wanted of [...fresh.childNodes]) {
    const match = counterpart(wanted, next);
    if (match) {
      while (next !== match) next = removeNode(next);
      next = match.nextSibling;
      morph(match, wanted);
    } else {
      old.insertBefore(wanted, next);
    }
  }
  while (next) next = removeNode(next);
}

// Finds the node to reuse, from `first` on. Only a node with an id looks past another with an id.
function counterpart(wanted, first) {
  const identity = (node) => [node.nodeName, node.id, node.name, node.dataset?.card].join();
  for (let node = first; node; node = node.nextSibling) {
    if (identity(node) === identity(wanted)) return node;
    if (!wanted.id && (node.id || wanted.nodeType !== Node.ELEMENT_NODE)) return null;
  }
  return null;
}

function removeNode(node) {
  const following = node.nextSibling;
  node.remove();
  return following;
}

// Keeps a page up to date while its runs are live. Every page also works without this script.
//
// The server says in <body data-refresh> how many seconds to wait, or 0 once nothing is live. The script
// then fetches the same address and changes only the nodes that differ, which keeps the visitor's scroll
// position, focus, selection and typing.
'use strict';

const LONGEST_PAUSE = 30_000;
const notice = Object.assign(document.createElement('p'), { id: 'live', role: 'status', hidden: true });
let timer;
let fetching = false;
let failures = 0;

const pace = () => 1000 * document.body.dataset.refresh;

function tell(tone, text, ...links) {
  notice.hidden = !text;
  if (notice.firstChild?.data !== text) {
    notice.className = tone;
    notice.replaceChildren(text, ...links);
  }
}

function schedule(pause) {
  clearTimeout(timer);
  if (pace() && !document.hidden) timer = setTimeout(refresh, pause);
}

async function refresh() {
  if (fetching || document.hidden) return;
  fetching = true;
  const began = performance.now();
  try {
    const reply = await fetch(location.href, { redirect: 'manual', signal: AbortSignal.timeout(LONGEST_PAUSE) });
    if (reply.ok) {
      const { body } = new DOMParser().parseFromString(await reply.text(), 'text/html');
      // A proxy may answer with a page of its own.
      if (!body.dataset.refresh) throw new Error('This is not a page of the console.');
      update(document.body, body);
      failures = 0;
      tell('good', pace() ? 'Live' : '');
      // A page that is slow to make is asked for less often, so that open tabs cannot load the server.
      schedule(Math.max(pace(), Math.min(LONGEST_PAUSE, 5 * (performance.now() - began))));
    } else if (reply.type === 'opaqueredirect') {
      // Signing in from another tab keeps what was typed in this one. Coming back resumes the updates.
      const link = { href: '/sign-in', target: '_blank', textContent: 'Sign in again' };
      tell('warn', 'Not updating: your session has ended. ', Object.assign(document.createElement('a'), link));
    } else if (reply.status === 429) {
      tryLater('your token is past its rate limit');
    } else if (reply.status >= 500) {
      tryLater('the server cannot answer');
    } else {
      tell('warn', 'Not updating: this page is no longer available.');
    }
  } catch {
    tryLater('the server cannot be reached');
  } finally {
    fetching = false;
  }
}

function tryLater(cause) {
  tell('warn', `Out of date: ${cause}. Trying again.`);
  schedule(Math.min(LONGEST_PAUSE, pace() * 2 ** failures++));
}

/** Makes an element like its fresh copy. What the visitor has opened, typed or chosen stays as it is. */
function update(element, fresh) {
  // A visitor who has scrolled up in a log is reading it. Its new text waits until they are back at the end.
  if (element.matches('.log.tail')) {
    const reading = element.scrollTop < -20;
    element.onscroll = reading ? () => update(element, fresh) : null;
    if (reading) return;
  }
  for (const name of new Set([...element.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (name === 'open' || element.getAttribute(name) === fresh.getAttribute(name)) continue;
    if (fresh.hasAttribute(name)) element.setAttribute(name, fresh.getAttribute(name));
    else element.removeAttribute(name);
  }
  if (!element.matches('textarea, select')) updateChildren(element, fresh);
}

/** Pairs elements by their kind and key, so that one that stays is never moved or made again. */
function updateChildren(parent, fresh) {
  const keyOf = (child) => `${child.nodeName} ${child.id} ${child.dataset.key}`;
  const unpaired = new Map();
  for (const child of parent.children) {
    if (!unpaired.has(keyOf(child))) unpaired.set(keyOf(child), []);
    unpaired.get(keyOf(child)).push(child);
  }
  const pairs = new Map([...fresh.children].map((child) => [child, unpaired.get(keyOf(child))?.shift()]));
  const kept = new Set([...unpaired.values()].flat().filter(keepOrRemove));
  let next = parent.firstChild;
  const passKept = () => {
    while (kept.has(next)) next = next.nextSibling;
  };
  const dropText = () => {
    for (passKept(); next instanceof Text; passKept()) {
      next = next.nextSibling;
      (next ? next.previousSibling : parent.lastChild).remove();
    }
  };
  for (const wanted of [...fresh.childNodes]) {
    const old = pairs.get(wanted);
    if (old) {
      dropText();
      if (old === next) next = next.nextSibling;
      else parent.insertBefore(old, next);
      update(old, wanted);
    } else if (wanted instanceof Text && next instanceof Text) {
      // Appending keeps a selection in a log that grows.
      if (wanted.data.startsWith(next.data)) next.appendData(wanted.data.slice(next.length));
      else next.data = wanted.data;
      next = next.nextSibling;
    } else {
      passKept();
      parent.insertBefore(wanted, next);
    }
  }
  dropText();
}

/** A form that no longer applies stays if something was typed into it, but cannot be sent. */
function keepOrRemove(element) {
  if (element === notice) return true;
  const typed = [...element.querySelectorAll('textarea, input')].some((field) => field.value !== field.defaultValue);
  if (!typed) {
    element.remove();
  } else if (!element.classList.contains('outdated')) {
    element.classList.add('outdated');
    for (const button of element.querySelectorAll('button')) button.disabled = true;
  }
  return typed;
}

document.body.append(notice);
tell('good', pace() ? 'Live' : '');
schedule(pace());
document.addEventListener('visibilitychange', () => schedule(0));
document.addEventListener('keydown', (event) => {
  if (event.key === '/' && !event.target.matches('input, textarea, select')) {
    event.preventDefault();
    document.getElementById('search').select();
  }
});

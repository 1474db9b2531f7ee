// These run in the page. They are text, so that no bundler rewrites them.

/** What a page is doing at one moment. */
export interface Activity {
  isLoaded: boolean;
  /** A hash of its elements, links and text. Digits are left out, so that a clock is no change. */
  shape: number;
  /** It has fewer than 50 letters, and no link. */
  isNearlyEmpty: boolean;
  /** The shortest delay among its pending timers, or `null`. A timer that keeps setting itself again is left out. */
  nextTimerMs: number | null;
  /** It has intervals or workers, whose end can't be known. */
  hasBackgroundWork: boolean;
}

/** Children as they are shown: a shadow tree stands for its host's, and a slot for what is assigned to it. */
const SHOWN_CHILDREN = `(node) => {
  const assigned = node.localName === 'slot' ? node.assignedNodes?.() : null;
  return assigned?.length ? assigned : (node.shadowRoot ?? node).childNodes;
}`;

/** The function by which a page says that it has opened a WebSocket. */
export const TELL_SOCKET = '__sitecensusSocket';

/** Runs before the page's own scripts. */
export const WATCH_ACTIVITY = String.raw`(() => {
  const LONGEST_CHAIN = 10;
  const { setTimeout, setInterval, clearTimeout, requestIdleCallback, Worker, Promise } = globalThis;
  const { attachShadow } = Element.prototype;
  const shownChildren = ${SHOWN_CHILDREN};
  const timers = new Map();
  const background = new Set();
  let chain = 0;

  globalThis.setTimeout = (action, delay, ...values) => {
    const length = chain + 1;
    const id = setTimeout(() => {
      timers.delete(id);
      background.delete(id);
      chain = length;
      try {
        typeof action === 'function' ? action.apply(globalThis, values) : (0, eval)(String(action));
      } finally {
        chain = 0;
      }
    }, delay);
    length > LONGEST_CHAIN ? background.add(id) : timers.set(id, Number(delay) || 0);
    return id;
  };
  globalThis.setInterval = (...values) => {
    const id = setInterval(...values);
    background.add(id);
    return id;
  };
  globalThis.clearTimeout = globalThis.clearInterval = (id) => {
    timers.delete(+id);
    background.delete(+id);
    clearTimeout(id);
  };
  globalThis.Worker = class extends Worker {
    constructor(...values) {
      super(...values);
      background.add(this);
    }
  };
  globalThis.WebSocket = WebSocket.prototype.constructor = new Proxy(WebSocket, {
    construct(...values) {
      const socket = Reflect.construct(...values);
      ${TELL_SOCKET}('');
      return socket;
    },
  });
  // The window is smaller than the screen that the page is told of.
  Object.assign(globalThis, { outerWidth: screen.width, outerHeight: screen.height });
  // The browser goes by this machine's network cards, and an app that is told it is offline asks for no data.
  Object.defineProperty(Navigator.prototype, 'onLine', { get: () => true });
  // It would outlive the page, and answer the next one's requests.
  if (globalThis.ServiceWorkerContainer) ServiceWorkerContainer.prototype.register = async () => {};
  // A visitor sees into closed shadow trees too.
  Element.prototype.attachShadow = function (options) {
    return attachShadow.call(this, { ...options, mode: 'open' });
  };

  function activity() {
    let [shape, letters, links] = [0, 0, 0];
    for (const nodes = [document.body ?? document]; nodes.length > 0; ) {
      const node = nodes.pop();
      if (node.nodeType === 8 || /^(script|style|noscript)$/.test(node.localName)) continue;
      const href = node.localName === 'a' ? node.getAttribute('href') : null;
      const text = node.nodeType === 3 ? node.data.replace(/[\s\d]+/g, '') : '';
      letters += text.length;
      links += Number(href !== null);
      for (const character of href ?? (text || '<')) shape = (shape * 31 + character.charCodeAt(0)) | 0;
      for (const child of shownChildren(node)) nodes.push(child);
    }
    return {
      isLoaded: document.readyState === 'complete',
      shape,
      isNearlyEmpty: letters < 50 && links === 0,
      nextTimerMs: timers.size > 0 ? [...timers.values()].reduce((a, b) => Math.min(a, b)) : null,
      hasBackgroundWork: background.size > 0,
    };
  }
  Object.defineProperty(globalThis, '__sitecensus', {
    value: () => new Promise((tell) => requestIdleCallback(() => tell(activity()), { timeout: 200 })),
  });
})()`;

/** What the tab itself holds, which DevTools does not clear with the origin's data. */
export const CLEAR_TAB = `sessionStorage.clear(); localStorage.clear(); name = ''`;

export const READ_ACTIVITY = '__sitecensus()';

/** Gives the location, and the document as it is shown: with shadow trees, and without `noscript` or scripts' text. */
export const takeSnapshot = (mostCharacters: number): string => String.raw`(() => {
  const VOID = /^(area|base|br|col|embed|frame|hr|img|input|link|meta|param|source|track|wbr)$/;
  const shownChildren = ${SHOWN_CHILDREN};
  const escaped = (text) => text.replace(/[&<"]/g, (mark) => ({ '&': '&amp;', '<': '&lt;', '"': '&quot;' })[mark]);
  let html = '<!doctype html>';
  for (const rest = [document.documentElement]; rest.length > 0 && html.length <= ${mostCharacters}; ) {
    const node = rest.pop();
    if (typeof node === 'string') html += node;
    else if (node?.nodeType === 3 || node?.nodeType === 4) html += escaped(node.data);
    else if (node?.nodeType === 1 && node.localName !== 'noscript') {
      const name = node.localName;
      html += '<' + name;
      for (const { name, value } of node.attributes) html += ' ' + name + '="' + escaped(value) + '"';
      html += '>';
      if (!VOID.test(name)) rest.push('</' + name + '>');
      if (name === 'style') html += node.textContent.replaceAll('</', '<\\/');
      else if (name !== 'script') for (const child of [...shownChildren(node)].reverse()) rest.push(child);
    }
  }
  return { html: html.length > ${mostCharacters} ? null : html.toWellFormed(), location: location.href };
})()`;

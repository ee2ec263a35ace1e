// All that the reader has chosen is in the page's address, after the "#". So a reload, a link, Back
// and Forward all show the page as it was.

/** The page works from this, since a sandboxed frame may not change its address. */
let choices = new URLSearchParams();
let lastGesture = '';

/** @param {string} name */
const choice = name => choices.get(name) ?? '';
const linkHere = () => `${location.href.split('#')[0]}#${choices}`;

/**
 * @param {Record<string, string | number | undefined>} changes What is falsy is removed.
 * @param {string} gesture Changes of one gesture in a row, such as typing, are one step back.
 */
function note(changes, gesture = '') {
  const before = `${choices}`;
  for (const [name, value] of Object.entries(changes)) {
    if (value) choices.set(name, `${value}`);
    else choices.delete(name);
  }
  if (`${choices}` === before) return;
  const goesOn = gesture && gesture === lastGesture;
  lastGesture = gesture;
  try {
    history[goesOn ? 'replaceState' : 'pushState'](null, '', linkHere());
  } catch {
    // Only Back is lost.
  }
}

/** @param {() => void} showChoices Called now, and whenever the browser changes the address. */
function followAddress(showChoices) {
  const follow = () => {
    choices = new URLSearchParams(location.hash.slice(1));
    lastGesture = '';
    showChoices();
  };
  addEventListener('popstate', follow);
  addEventListener('pageshow', event => event.persisted && follow());
  follow();
}

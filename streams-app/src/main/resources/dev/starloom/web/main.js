// @ts-check
// Polls the service while the page is in view.
/** @import {Overview} from './types.js' */
import { showCharts } from './charts.js';
import { byId, show } from './dom.js';
import { showLists } from './lists.js';
import { startSearch } from './search.js';
import { ask, why } from './service.js';
import { showStar } from './star.js';
import { tag } from './words.js';

const PAUSE_MS = 2000;
let started = false;

/** @param {Overview} overview */
function showOverview(overview) {
  byId('model').textContent = overview.status.model;
  document.title = `${overview.status.model} · Starloom`;
  showHealth(overview.trouble ? tag('Not loading', 'bad') : tag('Running', 'good'), overview.trouble);
  showStar(overview);
  showCharts(overview);
  showLists(overview.status);
  if (!started) startSearch(overview);
  started = true;
}

/** @type {(state: HTMLElement, trouble: ?string) => void} */
function showHealth(state, trouble) {
  show(byId('health'), [state]);
  show(byId('trouble'), [new Text(trouble ?? '')]);
  byId('trouble').hidden = !trouble;
}

async function poll() {
  try {
    if (!started || !document.hidden) showOverview(/** @type {Overview} */ (await ask('overview')));
  } catch (failure) {
    showHealth(tag('No answer', 'bad'), why(failure) + (started ? ' What is shown is out of date.' : ''));
  }
  setTimeout(poll, PAUSE_MS);
}

poll();

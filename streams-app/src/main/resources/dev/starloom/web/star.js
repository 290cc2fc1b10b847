// @ts-check
// The star: facts in the middle, dimensions on both sides, and a thread for each reference.
/** @import {Overview, Shape, Table} from './types.js' */
import { address } from './address.js';
import { byId, html, show, svg } from './dom.js';
import { ago, counted, number, tag } from './words.js';

/** @type {Shape[]} */
let shapes = [];

new ResizeObserver(drawThreads).observe(byId('nodes'));

/** @param {Overview} overview */
export function showStar({ star, status }) {
  shapes = star;
  const dimensions = status.tables.filter((table) => table.kind === 'dimension');
  const arms = [
    dimensions.filter((_, i) => i % 2 === 0),
    status.tables.filter((table) => table.kind === 'fact'),
    dimensions.filter((_, i) => i % 2 === 1),
  ].filter((arm) => arm.length > 0);
  show(
    byId('nodes'),
    arms.map((arm) =>
      html(
        'div',
        { class: 'arm' },
        arm.map((table) => node(table, status.at)),
      ),
    ),
  );
  drawThreads();
}

/** @type {(table: Table, now: string) => HTMLElement} */
function node(table, now) {
  return html(
    'a',
    { class: `node ${table.kind}`, href: address(table.table), 'data-table': table.table },
    html('span', { class: 'name' }, table.table),
    html('span', { class: 'figure' }, number(table.rows)),
    html('span', { class: 'quiet' }, table.rows === 1 ? ' row' : ' rows'),
    html(
      'span',
      { class: 'small' },
      table.changed_at ? `changed ${ago(table.changed_at, now)}` : 'never changed',
    ),
    table.inferred > 0 && tag(`${number(table.inferred)} inferred`, 'wait'),
    table.parked > 0 && tag(`${number(table.parked)} parked`, 'wait'),
    table.rejects > 0 && tag(counted(table.rejects, 'reject'), 'bad'),
  );
}

function drawThreads() {
  const frame = byId('nodes').getBoundingClientRect();
  const boxes = new Map(
    [...document.querySelectorAll('.node')].map((element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return [element.getAttribute('data-table'), new DOMRect(x - frame.x, y - frame.y, width, height)];
    }),
  );
  const threads = shapes.flatMap((shape) =>
    shape.references.flatMap((dimension) => {
      const [from, to] = [boxes.get(shape.table), boxes.get(dimension)];
      return from && to ? [svg('path', { d: thread(from, to) })] : [];
    }),
  );
  show(byId('threads'), threads);
}

/** A curve between the facing edges of two boxes. @type {(from: DOMRect, to: DOMRect) => string} */
function thread(from, to) {
  if (to.right < from.left || to.left > from.right) {
    const [x1, x2] = to.left > from.right ? [from.right, to.left] : [from.left, to.right];
    const [y1, y2] = [from, to].map((box) => box.y + box.height / 2);
    return `M${x1} ${y1}C${(x1 + x2) / 2} ${y1} ${(x1 + x2) / 2} ${y2} ${x2} ${y2}`;
  }
  const [y1, y2] = to.top > from.top ? [from.bottom, to.top] : [from.top, to.bottom];
  const [x1, x2] = [from, to].map((box) => box.x + box.width / 2);
  return `M${x1} ${y1}C${x1} ${(y1 + y2) / 2} ${x2} ${(y1 + y2) / 2} ${x2} ${y2}`;
}

// @ts-check
// What is stuck, and what was written last.
/** @import {Status} from './types.js' */
import { awaitedKey, keyLink } from './address.js';
import { byId, html, show, table } from './dom.js';
import { ago, clock, number, quiet, tag } from './words.js';

/** @param {Status} status */
export function showLists({ at, tables, missing, parked, rejects, batches }) {
  list('missing', missing, 'No fact waits for anything.', [
    ['Of', (row) => row.target + (row.lookup ? ' (looked up)' : '')],
    ['Key', (row) => awaitedKey(row, tables)],
    ['Facts', (row) => number(row.facts), 'number'],
    ['Since', (row) => ago(row.since, at), 'number'],
  ]);
  list('parked', parked, 'No fact is parked.', [
    ['Table', (fact) => fact.table],
    ['Key', (fact) => keyLink(fact.table, fact.key)],
    ['Waits for', (fact) => fact.waits_for.map((row) => html('div', {}, awaitedKey(row, tables)))],
    ['Since', (fact) => ago(fact.parked_at, at), 'number'],
  ]);
  list('rejects', rejects, 'Nothing has been kept out.', [
    ['Table', (group) => group.table],
    ['Reason', (group) => tag(group.reason, group.reason === 'unmatched' ? 'wait' : 'bad')],
    ['Field', (group) => group.field],
    ['Count', (group) => number(group.count), 'number'],
    ['Such as', (group) => html('span', { class: 'prose quiet' }, group.example)],
  ]);
  list('batches', batches, 'Nothing has been written yet.', [
    ['Finished', (batch) => clock(batch.finished_at)],
    ['Table', (batch) => batch.table],
    ['Batch', (batch) => html('code', { class: 'quiet' }, batch.batch_id)],
    ['Inserted', (batch) => count(batch.inserted), 'number'],
    ['Updated', (batch) => count(batch.updated), 'number'],
    ['Deleted', (batch) => count(batch.deleted), 'number'],
    ['Unchanged', (batch) => count(batch.unchanged), 'number'],
    ['Rejected', (batch) => count(batch.rejected), 'number'],
  ]);
}

/** @param {number} rows */
const count = (rows) => html('span', { class: rows === 0 ? 'quiet' : '' }, number(rows));

/**
 * @template T
 * @param {string} id
 * @param {T[]} rows
 * @param {string} ifEmpty
 * @param {Parameters<typeof table<T>>[2]} columns
 */
function list(id, rows, ifEmpty, columns) {
  show(byId(id), [rows.length > 0 ? table(byId(`${id}-title`).innerText, rows, columns) : quiet(ifEmpty)]);
}

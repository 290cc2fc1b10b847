// @ts-check
// A search lives in the address, after the #, so that it can be linked to and gone back from.
/** @import {Awaited, Columns, Table} from './types.js' */
import { html } from './dom.js';
import { pairs } from './words.js';

/** @type {(table: string, key?: Columns) => string} */
export function address(table, key = {}) {
  const query = new URLSearchParams({ target: table });
  Object.entries(key).forEach(([column, part]) => query.append('key', `${column}=${part ?? ''}`));
  return `#${query}`;
}

/** @type {(table: string, key: Columns) => HTMLElement} */
export const keyLink = (table, key) => html('a', { href: address(table, key) }, pairs(key));

/** A member's key as a link. A looked-up row has no table. @type {(row: Awaited, tables: Table[]) => HTMLElement} */
export function awaitedKey(row, tables) {
  const dimension = tables.find((one) => one.kind === 'dimension' && one.target === row.target);
  return dimension && !row.lookup ? keyLink(dimension.table, row.key) : html('span', {}, pairs(row.key));
}

/**
 * The YAML model as immutable, validated records. It uses no other package of Starloom. Names of
 * sources, targets and columns are kept as written, and field paths too: those match in any letter
 * case when a record is read.
 */
package dev.starloom.model;

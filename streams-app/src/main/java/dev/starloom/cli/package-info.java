/** The command line: one class a verb, which parses, calls and prints. Nothing imports it. */
package dev.starloom.cli;

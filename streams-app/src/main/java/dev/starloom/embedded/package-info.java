/**
 * The broker and the schema registry that run inside the process when the user names no others. May
 * use only {@code schemas}.
 */
package dev.starloom.embedded;

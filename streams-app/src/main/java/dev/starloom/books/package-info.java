/**
 * Reads the books, and asks the owners of rows, for {@code status}, {@code explain}, {@code
 * rejects} and the status page. It may use {@code service} and all below. The public records are
 * printed as JSON, so none of their components may be renamed.
 */
package dev.starloom.books;

/**
 * Drafts a model from sample files: profiles them, guesses keys and links, and writes commented
 * YAML. It reads through {@code files} and {@code decode}, as a load does, and starts no service.
 */
package dev.starloom.draft;

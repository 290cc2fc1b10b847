/**
 * Starts, watches, drains and stops the parts, and lets a command reach them through a {@link
 * dev.starloom.service.Session}. May use the model, the topology, the embedded servers and the
 * connectors.
 */
package dev.starloom.service;

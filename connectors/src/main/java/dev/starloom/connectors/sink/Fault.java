package dev.starloom.connectors.sink;

import java.time.Instant;

/**
 * Why a sink task is not loading, such as a row that breaks a user's constraint.
 *
 * @param message fit to show to the user
 * @param at when the last attempt failed. The task tries again every few seconds, so a fault from
 *     before a caller began to wait may have been mended already.
 */
public record Fault(String message, Instant at) {}

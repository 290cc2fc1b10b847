/**
 * The warehouse sink: a Kafka Connect connector that mirrors each output topic into its table,
 * exactly once and without orphans, and the {@link dev.starloom.connectors.sink.Warehouse} through
 * which others prepare and read those tables. It may use {@code schemas} and knows no model.
 */
package dev.starloom.connectors.sink;

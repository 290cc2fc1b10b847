/** Starloom's Kafka Connect plugins. They may use {@code schemas} and know no model. */
package dev.starloom.connectors;

/**
 * The rules of the warehouse as pure functions: read a record, fold a history into versions,
 * resolve a fact. It uses {@code model}, and no Kafka, SQL or clock.
 */
package dev.starloom.rules;

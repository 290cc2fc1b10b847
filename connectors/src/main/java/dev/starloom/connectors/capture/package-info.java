/**
 * Change capture: runs Debezium's connectors and writes their events to topics, in the same Kafka
 * transactions as the position reached. It knows tables and topics, and no model.
 */
package dev.starloom.connectors.capture;

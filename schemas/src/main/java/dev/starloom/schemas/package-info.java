/**
 * What travels between the topology and its consumers: descriptions of the tables, their Avro
 * schemas, the Confluent wire format and the schema registry's client. It knows no model.
 */
package dev.starloom.schemas;

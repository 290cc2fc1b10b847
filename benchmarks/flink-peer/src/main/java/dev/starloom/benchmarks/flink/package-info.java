/**
 * The peer that is written in Flink SQL. Of Starloom it uses only the registry client and the
 * output's Avro writer. It shares no code with the Streams peers, whose Kafka client is another.
 */
package dev.starloom.benchmarks.flink;

/**
 * The peers that are written in the Kafka Streams DSL. Of Starloom they use only the registry
 * client and the output's schemas.
 */
package dev.starloom.benchmarks.streams;

/** The seeded records, and the rows that they must become. Pure functions: no Kafka and no SQL. */
package dev.starloom.benchmarks.harness.workload;

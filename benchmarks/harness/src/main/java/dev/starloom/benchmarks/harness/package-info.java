/** The benchmark's command, its schedule, and how each contender is run and timed. */
package dev.starloom.benchmarks.harness;

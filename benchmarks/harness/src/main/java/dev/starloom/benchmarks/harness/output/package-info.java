/** Watches a contender's output cheaply while it runs, and checks all of it afterwards. */
package dev.starloom.benchmarks.harness.output;

/** What a run leaves in the results file. Uses no other package. */
package dev.starloom.benchmarks.harness.results;

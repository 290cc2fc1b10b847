/** Tables, ratios and a chart, from {@code results} alone. */
package dev.starloom.benchmarks.harness.report;

/** The warehouse sink's peer. Of Starloom it uses only the converter that reads the fact topic. */
package dev.starloom.benchmarks.sink;

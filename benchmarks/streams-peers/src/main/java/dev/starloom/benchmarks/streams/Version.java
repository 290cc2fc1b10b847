package dev.starloom.benchmarks.streams;

/** What a join needs of a dimension record. */
record Version(long sinceMillis, long surrogateKey) {}

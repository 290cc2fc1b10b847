package dev.starloom.model;

/** A column of a table. */
public record Column(String name, Type type) {}

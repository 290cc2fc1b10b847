package dev.starloom.topology;

import dev.starloom.rules.Series;

/**
 * The series that an owner keeps in a row's dossier, beside those of {@link Member}. Their numbers
 * are stored, and must stay below {@link Member#FIRST_SERIES}.
 */
enum Owned {
  /** By partition: the tasks that asked for the row. */
  FOLLOWERS,
  /** The timeline of sightings that they were told. */
  PUBLISHED,
  /** By {@code valid_from}: the fingerprint of each row on the dimension's topic. */
  EMITTED,
  /** One step while the member's row is an inferred one. */
  INFERRED,
  /** By their hashes: the looked-up rows whose postings name this member. */
  FOLLOWED,
  /** Of a looked-up row, its records. */
  RECORDS;

  Series of(Dossier dossier) {
    return dossier.series(ordinal());
  }
}

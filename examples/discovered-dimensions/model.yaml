# No source lists the kinds of ticket. They are discovered in the trips, and the warehouse numbers them.
name: ferry

sources:
  trips: {}

dimensions:
  ticket:
    kind: from_facts
    surrogate_keys: database
    key: {fare: string, with_bicycle: boolean}

facts:
  trips:
    source: trips
    key: {trip: long}
    columns:
      paid: "decimal(6,2)"
    references:
      ticket: {by: [fare, bicycle]}

package dev.starloom.rules;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The records of one source that share a key and a record time, as far as they can still matter.
 * Timestamps within a partition need not rise, so comparing each record with the winner so far
 * would be no order. This keeps each partition's last record and last non-delete, and chooses among
 * them.
 */
public record Ties(List<Entry> entries) {
  public static final Ties NONE = new Ties(List.of());

  private static final Comparator<Entry> BETWEEN_PARTITIONS =
      Comparator.comparingLong((Entry entry) -> entry.origin().timestamp())
          .thenComparingInt(entry -> entry.origin().partition());

  /** One record. A delete has no body. */
  public record Entry(Origin origin, byte @Nullable [] body) {
    public boolean saysTheSameAs(@Nullable Entry other) {
      return other != null && Arrays.equals(body, other.body);
    }
  }

  public static Ties of(Entry entry) {
    return new Ties(List.of(entry));
  }

  public static Ties unpack(Unpacker in) {
    Entry[] entries = new Entry[in.count()];
    for (int i = 0; i < entries.length; i++) {
      entries[i] = new Entry(Origin.unpack(in), in.optionalBytes());
    }
    return new Ties(List.of(entries));
  }

  public static Ties unpack(byte @Nullable [] packed) {
    return packed == null ? NONE : unpack(new Unpacker(packed));
  }

  public Packer pack(Packer out) {
    out.number(entries.size());
    for (Entry entry : entries) {
      entry.origin().pack(out);
      out.optionalBytes(entry.body());
    }
    return out;
  }

  /** Adds the record that is now the last of its partition. */
  public Ties with(Entry added) {
    List<Entry> kept = new ArrayList<>();
    for (Entry entry : entries) {
      if (!samePartition(entry, added) || (added.body() == null && entry.body() != null)) {
        kept.add(entry);
      }
    }
    kept.add(added);
    return new Ties(kept);
  }

  /** The record that counts. There must be at least one. */
  public Entry winner() {
    if (entries.size() == 1) {
      return entries.get(0);
    }
    Map<Integer, Entry> lastOfEach = new HashMap<>();
    entries.forEach(entry -> lastOfEach.put(entry.origin().partition(), entry));
    return Collections.max(lastOfEach.values(), BETWEEN_PARTITIONS);
  }

  /** The last record that is no delete, even if it lost to one; null if all are deletes. */
  public @Nullable Entry lastWithValues() {
    Entry winner = winner();
    return winner.body() != null
        ? winner
        : entries.stream()
            .filter(entry -> entry.body() != null)
            .max(BETWEEN_PARTITIONS)
            .orElse(null);
  }

  private static boolean samePartition(Entry one, Entry other) {
    return one.origin().partition() == other.origin().partition();
  }
}

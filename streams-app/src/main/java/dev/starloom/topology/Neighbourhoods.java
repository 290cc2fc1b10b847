package dev.starloom.topology;

import dev.starloom.rules.Key;
import dev.starloom.rules.Packer;
import dev.starloom.rules.Unpacker;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the small values of rows with neighbouring keys in one stored value. Most keys are serial
 * numbers that arrive roughly in order, so one read, one write and one changelog record then serve
 * many rows. A row with a random key is alone in its neighbourhood, and costs what it would anyway.
 */
final class Neighbourhoods implements Shelf {
  private static final int PLACES = 64;

  /** A larger value is stored separately, so that a change to one row never rewrites much. */
  private static final int MAX_VALUE_BYTES = 400;

  private static final byte[] SEPARATE = new byte[0];
  private static final int OPEN_OVERHEAD = 400;
  private static final int VALUE_OVERHEAD = 16;

  /**
   * Where a row is kept.
   *
   * @param neighbourhood its {@link Key#sortable} key without the last bits. That leaves 32 whole
   *     numbers together, or texts that differ only in their last character.
   * @param number those bits
   */
  record Place(byte[] neighbourhood, int number) {
    static Place of(Key row) {
      byte[] rest = row.sortable();
      int lowest = rest.length - 1;
      int number = rest[lowest] & (PLACES - 1);
      rest[lowest] ^= (byte) number;
      return new Place(rest, number);
    }
  }

  private static final class Open {
    private final byte[] @Nullable [] values = new byte[PLACES][];
    private boolean changed;
  }

  private final TaskStore store;
  private final char kind;
  private final Shelf separate;
  private final Map<Key, Open> open = new HashMap<>();

  /**
   * @param kind a capital letter. The separate values take the small one.
   */
  Neighbourhoods(TaskStore store, char kind) {
    this.store = store;
    this.kind = kind;
    separate = new Separate(store, Character.toLowerCase(kind));
  }

  @Override
  public byte @Nullable [] get(Key row) {
    Place place = Place.of(row);
    byte[] value = open(place).values[place.number()];
    return isSeparate(value) ? separate.get(row) : value;
  }

  @Override
  public void put(Key row, byte @Nullable [] value) {
    Place place = Place.of(row);
    Open neighbours = open(place);
    boolean wasSeparate = isSeparate(neighbours.values[place.number()]);
    boolean large = value != null && value.length > MAX_VALUE_BYTES;
    if (large || wasSeparate) {
      separate.put(row, large ? value : null);
    }
    if (!(large && wasSeparate)) {
      set(neighbours, place.number(), large ? SEPARATE : value);
      neighbours.changed = true;
    }
  }

  @Override
  public void flush() {
    open.forEach(
        (neighbourhood, neighbours) -> {
          if (neighbours.changed) {
            store.put(StoreKeys.neighbourhood(neighbourhood, kind), pack(neighbours));
          }
        });
    open.clear();
  }

  private Open open(Place place) {
    Key neighbourhood = new Key(place.neighbourhood());
    Open neighbours = open.get(neighbourhood);
    if (neighbours == null) {
      neighbours = new Open();
      open.put(neighbourhood, neighbours);
      store.holding(OPEN_OVERHEAD + place.neighbourhood().length);
      Unpacker in = store.get(StoreKeys.neighbourhood(neighbourhood, kind));
      while (in != null && in.hasMore()) {
        set(neighbours, in.tag(), in.bytes());
      }
    }
    return neighbours;
  }

  private void set(Open neighbours, int number, byte @Nullable [] value) {
    neighbours.values[number] = value;
    store.holding(value == null ? 0 : VALUE_OVERHEAD + value.length);
  }

  /** Null if nobody is left. */
  private static byte @Nullable [] pack(Open neighbours) {
    int bytes = 0;
    for (byte[] value : neighbours.values) {
      bytes += value == null ? 0 : VALUE_OVERHEAD + value.length;
    }
    Packer out = Packer.stamped(bytes);
    for (int number = 0; number < PLACES; number++) {
      byte[] value = neighbours.values[number];
      if (value != null) {
        out.tag(number).bytes(value);
      }
    }
    return bytes == 0 ? null : out.toBytes();
  }

  private static boolean isSeparate(byte @Nullable [] value) {
    return value != null && value.length == 0;
  }
}

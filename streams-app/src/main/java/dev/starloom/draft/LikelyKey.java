package dev.starloom.draft;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The fields that most likely identify a source's rows.
 *
 * @param time a time that tells apart the rows of one key, if they need one
 * @param unique whether no two different rows of a file were seen to share the fields and the time
 */
record LikelyKey(List<Field> fields, @Nullable Field time, boolean unique) {}

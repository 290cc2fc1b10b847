package dev.starloom.files;

import java.nio.charset.Charset;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a file before it is read.
 *
 * @param sheet the sheet of a workbook; null to take the one that fits best
 * @param expectedFields lower-case names by which the header, the separator and the sheet are
 *     recognised. Without any, the shape of the rows decides.
 */
public record ReadOptions(Charset encoding, @Nullable String sheet, Set<String> expectedFields) {}

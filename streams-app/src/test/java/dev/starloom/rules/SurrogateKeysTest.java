package dev.starloom.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The vectors of docs/tables.md. Warehouses hold these keys, so they may never change. */
class SurrogateKeysTest {
  private static final long MARCH = Times.micros(Instant.parse("2025-03-01T00:00:00Z"));

  @Test
  void keysAreThoseOfTheManual() {
    assertThat(key("customer", Times.BEGINNING, "C1")).isEqualTo(9161273973359816837L);
    assertThat(key("customer", MARCH, "C1")).isEqualTo(4578861423484595911L);
    assertThat(key("product", Times.BEGINNING, "Zoë", 42)).isEqualTo(8708728863859950922L);
    assertThat(key("flags", Times.BEGINNING, null, true)).isEqualTo(5743458807308455650L);
    assertThat(
            key(
                "rate",
                Times.BEGINNING,
                new BigDecimal("2.50"),
                LocalDate.of(2025, 3, 1),
                Times.instant(MARCH),
                0.5))
        .isEqualTo(4541374593182742140L);
  }

  @Test
  void intAndLongAreAlikeAndSoAreTheScalesOfADecimal() {
    assertThat(key("d", MARCH, 42, new BigDecimal("100.0")))
        .isEqualTo(key("d", MARCH, 42L, new BigDecimal("100.000")));
  }

  @Test
  void partsNeverRunTogether() {
    assertThat(
            List.of(
                key("d", MARCH, "1-", "2"),
                key("d", MARCH, "1", "-2"),
                key("d", MARCH, "a", null),
                key("d", MARCH, null, "a"),
                key("d", MARCH, "a", "null")))
        .doesNotHaveDuplicates();
  }

  private static long key(String dimension, long validFrom, Object... parts) {
    return SurrogateKeys.of(dimension, parts, validFrom);
  }
}

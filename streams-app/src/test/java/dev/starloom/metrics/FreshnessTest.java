package dev.starloom.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class FreshnessTest {
  private long nanos;
  private final Freshness freshness = new Freshness(() -> nanos);

  @Test
  void quietSourcesDoNotMakeTheWarehouseStale() {
    freshness.probe(() -> pass(2));
    pass(3_600);

    assertThat(freshness.seconds()).isEqualTo(2);
  }

  @Test
  void timeRunsOnUntilAProbeSucceeds() {
    Runnable failing =
        () -> {
          throw new IllegalStateException("The warehouse is down.");
        };
    for (int i = 0; i < 2; i++) {
      assertThatIllegalStateException().isThrownBy(() -> freshness.probe(failing));
      pass(30);
    }
    assertThat(freshness.seconds()).isEqualTo(60);

    assertThat(freshness.probe(() -> pass(1))).isEqualTo(61);
    assertThat(freshness.probe(() -> pass(1))).isEqualTo(1);
  }

  private void pass(int seconds) {
    nanos += Duration.ofSeconds(seconds).toNanos();
  }
}

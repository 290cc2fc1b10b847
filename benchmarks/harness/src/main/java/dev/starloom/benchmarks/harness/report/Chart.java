package dev.starloom.benchmarks.harness.report;

import dev.starloom.benchmarks.harness.results.Contender;
import dev.starloom.benchmarks.harness.results.Part;
import java.util.List;

/**
 * The throughput as horizontal bars on one scale. A page's theme need not be the browser's, so the
 * background is left clear and each colour reads on both white and black.
 */
public final class Chart {
  private static final String INK = "#767f8a";
  private static final String OURS = "#2f81f7";
  private static final String THEIRS = "#9aa4af";
  private static final int WIDTH = 720;
  private static final int LABELS = 240;
  private static final int LONGEST_BAR = 400;
  private static final int LINE = 26;

  private Chart() {}

  public static String svg(Runs runs) {
    double fastest =
        Stage.ALL.stream()
            .flatMap(stage -> stage.contenders().stream())
            .flatMap(contender -> runs.sample(Part.THROUGHPUT, contender).stream())
            .mapToDouble(Sample::rate)
            .max()
            .orElse(1);
    var body = new StringBuilder();
    int y = 0;
    for (Stage stage : Stage.ALL) {
      List<Contender> present =
          stage.contenders().stream()
              .filter(contender -> runs.sample(Part.THROUGHPUT, contender).isPresent())
              .toList();
      if (present.isEmpty()) {
        continue;
      }
      y += LINE;
      body.append(
          Report.format(
              "<text x='8' y='%d' font-weight='bold'>%s, in facts a second</text>\n",
              y, stage.title()));
      for (Contender contender : present) {
        y += LINE;
        double rate = runs.sample(Part.THROUGHPUT, contender).orElseThrow().rate();
        body.append(bar(contender, rate, Math.round(rate / fastest * LONGEST_BAR), y));
      }
      y += LINE / 2;
    }
    return Report.format(
        """
        <svg xmlns='http://www.w3.org/2000/svg' width='%1$d' height='%2$d' viewBox='0 0 %1$d %2$d' role='img'
          font-family='system-ui, sans-serif' font-size='13' fill='%3$s'>
        <title>Median facts a second of Starloom and its peers</title>
        %4$s</svg>
        """,
        WIDTH, y + 4, INK, body);
  }

  private static String bar(Contender contender, double rate, long length, int y) {
    return Report.format(
        """
        <text x='%d' y='%d' text-anchor='end'>%s</text>
        <rect x='%d' y='%d' width='%d' height='18' rx='2' fill='%s'/>
        <text x='%d' y='%d'>%,.0f</text>
        """,
        LABELS - 8,
        y,
        contender.title(),
        LABELS,
        y - 14,
        length,
        contender.isStarloom() ? OURS : THEIRS,
        LABELS + length + 6,
        y,
        rate);
  }
}

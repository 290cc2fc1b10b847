package dev.starloom.benchmarks.harness;

import dev.starloom.benchmarks.harness.report.Chart;
import dev.starloom.benchmarks.harness.report.Report;
import dev.starloom.benchmarks.harness.report.Runs;
import dev.starloom.benchmarks.harness.results.ResultsFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "report",
    description =
        "Print the report of a results file, and write report.md and chart.svg beside it.")
final class ReportCommand implements Callable<Integer> {
  @Parameters(paramLabel = "FILE", description = "The results of one or more benchmarks.")
  Path results = Path.of("");

  @Override
  public Integer call() throws IOException {
    report(new ResultsFile(results));
    return 0;
  }

  static void report(ResultsFile file) throws IOException {
    var runs = new Runs(file.read());
    String markdown = Report.markdown(runs);
    Files.writeString(file.path().resolveSibling("report.md"), markdown);
    Files.writeString(file.path().resolveSibling("chart.svg"), Chart.svg(runs));
    System.out.print(markdown);
  }
}

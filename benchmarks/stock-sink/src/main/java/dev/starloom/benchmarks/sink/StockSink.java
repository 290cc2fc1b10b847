package dev.starloom.benchmarks.sink;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.cli.ConnectStandalone;
import org.apache.kafka.connect.runtime.Herder;
import org.apache.kafka.connect.runtime.rest.entities.ConnectorInfo;
import org.apache.kafka.connect.runtime.rest.entities.ConnectorStateInfo;
import org.apache.kafka.connect.runtime.rest.entities.ConnectorStateInfo.AbstractState;
import org.apache.kafka.connect.util.FutureCallback;

/** Debezium's JDBC sink on a standalone Connect worker, upserting the fact topic into a table. */
public final class StockSink {
  private static final long STARTING_PAUSE_MILLIS = 10;
  private static final long RUNNING_PAUSE_MILLIS = 500;

  private StockSink() {}

  public static void main(String[] args) throws InterruptedException {
    SinkRun run = SinkRun.of(args);
    Herder herder = new ConnectStandalone().startConnect(run.workerSettings()).herder();
    var stopping = new CountDownLatch(1);
    Runtime.getRuntime().addShutdownHook(new Thread(stopping::countDown));
    var created = new FutureCallback<Herder.Created<ConnectorInfo>>();
    herder.putConnectorConfig(run.connector(), run.connectorSettings(), false, created);
    try {
      created.get();
    } catch (ExecutionException e) {
      fail(e.toString());
    }

    while (!tasksRun(herder.connectorStatus(run.connector()))) {
      Thread.sleep(STARTING_PAUSE_MILLIS);
    }
    System.out.println("Ready");
    // Connect leaves a failed task lying, and the harness would wait for its rows.
    while (!stopping.await(RUNNING_PAUSE_MILLIS, TimeUnit.MILLISECONDS)) {
      endOnFailure(herder.connectorStatus(run.connector()));
    }
  }

  private static boolean tasksRun(ConnectorStateInfo status) {
    endOnFailure(status);
    return !status.tasks().isEmpty()
        && status.tasks().stream().allMatch(task -> task.state().equals("RUNNING"));
  }

  private static void endOnFailure(ConnectorStateInfo status) {
    endOnFailure(status.connector());
    status.tasks().forEach(StockSink::endOnFailure);
  }

  private static void endOnFailure(AbstractState part) {
    if (part.state().equals("FAILED")) {
      fail(part.trace());
    }
  }

  private static void fail(String cause) {
    System.err.println("The stock sink failed: " + cause);
    System.exit(1);
  }
}

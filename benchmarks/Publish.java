import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.HashMap;
import java.util.Map;
import java.util.logging.LogManager;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Publishes the lines of standard input, each a topic, a space and a value, and prints the time
 * from which they can be read. With {@code at-once} that is when the last has been written, so
 * that publishing is no part of what a benchmark measures.
 *
 * <p>Arguments: {@code BROKER (at-once | as-they-come)}
 */
final class Publish {
  public static void main(String[] arguments) throws IOException {
    LogManager.getLogManager().reset();
    boolean atOnce = arguments[1].equals("at-once");
    Map<String, Object> settings = new HashMap<>(Map.of("bootstrap.servers", arguments[0]));
    if (atOnce) {
      settings.put("transactional.id", "benchmark");
      settings.put("transaction.timeout.ms", 600_000);
      settings.put("batch.size", 256 << 10);
      settings.put("compression.type", "lz4");
    }
    var text = new StringSerializer();
    try (var producer = new KafkaProducer<>(settings, text, text);
        var lines = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
      if (atOnce) {
        producer.initTransactions();
        producer.beginTransaction();
      } else {
        System.out.println(System.currentTimeMillis());
      }
      lines
          .lines()
          .map(line -> line.split(" ", 2))
          .forEach(parts -> producer.send(new ProducerRecord<>(parts[0], parts[1])));
      if (atOnce) {
        producer.flush();
        System.out.println(System.currentTimeMillis());
        producer.commitTransaction();
      }
    }
  }
}

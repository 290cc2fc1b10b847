package dev.starloom.benchmarks.streams;

import static dev.starloom.benchmarks.streams.Varints.next;

import java.nio.ByteBuffer;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serializer;

/** A sale between two joins: nine numbers in about 40 bytes. */
final class SaleSerde implements Serde<Sale> {
  @Override
  public Serializer<Sale> serializer() {
    return (topic, sale) ->
        new Varints()
            .add(sale.id())
            .add(sale.soldAtMillis())
            .add(sale.quantity())
            .add(sale.unitPrice())
            .add(sale.discount())
            .add(sale.amount())
            .add(sale.customer())
            .add(sale.product())
            .add(sale.store())
            .toBytes();
  }

  @Override
  public Deserializer<Sale> deserializer() {
    return (topic, bytes) -> {
      ByteBuffer in = ByteBuffer.wrap(bytes);
      return new Sale(
          next(in),
          next(in),
          (int) next(in),
          next(in),
          next(in),
          next(in),
          next(in),
          next(in),
          next(in));
    };
  }
}

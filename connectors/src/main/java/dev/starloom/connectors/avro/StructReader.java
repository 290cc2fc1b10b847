package dev.starloom.connectors.avro;

import dev.starloom.schemas.Micros;
import dev.starloom.schemas.WireFormat;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Timestamp;

/** Turns the flat Avro records of one schema into structs. */
final class StructReader {
  private static final String ZONED_TIMESTAMP = "io.debezium.time.ZonedTimestamp";
  private static final String PRECISION = "connect.decimal.precision";

  private record Mapping(SchemaBuilder type, UnaryOperator<Object> value) {}

  private final GenericDatumReader<GenericRecord> reader;
  private final org.apache.kafka.connect.data.Schema struct;
  private final List<Mapping> mappings = new ArrayList<>();

  StructReader(Schema writer, boolean timestampsAsText) {
    reader = new GenericDatumReader<>(writer);
    SchemaBuilder builder = SchemaBuilder.struct().name(writer.getFullName());
    for (Schema.Field field : writer.getFields()) {
      boolean optional = field.schema().isUnion();
      Mapping mapping =
          mapping(optional ? field.schema().getTypes().get(1) : field.schema(), timestampsAsText);
      builder.field(field.name(), (optional ? mapping.type().optional() : mapping.type()).build());
      mappings.add(mapping);
    }
    struct = builder.build();
  }

  SchemaAndValue read(byte[] message) {
    GenericRecord record;
    try {
      int length = message.length - WireFormat.HEADER_BYTES;
      var in = DecoderFactory.get().binaryDecoder(message, WireFormat.HEADER_BYTES, length, null);
      record = reader.read(null, in);
    } catch (IOException | AvroRuntimeException e) {
      throw new IllegalArgumentException("its bytes do not fit its schema", e);
    }
    Struct row = new Struct(struct);
    for (int i = 0; i < mappings.size(); i++) {
      Object value = record.get(i);
      if (value != null) {
        row.put(struct.fields().get(i), mappings.get(i).value().apply(value));
      }
    }
    return new SchemaAndValue(struct, row);
  }

  private static Mapping mapping(Schema type, boolean timestampsAsText) {
    LogicalType logical = type.getLogicalType();
    if (logical instanceof LogicalTypes.Decimal decimal) {
      var conversion = new Conversions.DecimalConversion();
      return new Mapping(
          Decimal.builder(decimal.getScale())
              .parameter(PRECISION, Integer.toString(decimal.getPrecision())),
          bytes -> conversion.fromBytes((ByteBuffer) bytes, type, decimal));
    }
    if (logical instanceof LogicalTypes.Date) {
      return new Mapping(Date.builder(), days -> Date.toLogical(Date.SCHEMA, (Integer) days));
    }
    if (logical instanceof LogicalTypes.TimestampMicros) {
      return timestampsAsText
          ? new Mapping(
              SchemaBuilder.string().name(ZONED_TIMESTAMP).version(1),
              micros -> Micros.toInstant((Long) micros).toString())
          : new Mapping(
              Timestamp.builder(),
              micros -> Timestamp.toLogical(Timestamp.SCHEMA, Math.floorDiv((Long) micros, 1000)));
    }
    return switch (type.getType()) {
      case STRING -> new Mapping(SchemaBuilder.string(), Object::toString);
      case INT -> new Mapping(SchemaBuilder.int32(), UnaryOperator.identity());
      case LONG -> new Mapping(SchemaBuilder.int64(), UnaryOperator.identity());
      case DOUBLE -> new Mapping(SchemaBuilder.float64(), UnaryOperator.identity());
      case BOOLEAN -> new Mapping(SchemaBuilder.bool(), UnaryOperator.identity());
      default -> throw new IllegalArgumentException("no column has the type " + type);
    };
  }
}

package dev.starloom.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.starloom.model.Limits;
import dev.starloom.rules.Fields;
import dev.starloom.rules.InvalidRecord;
import dev.starloom.rules.InvalidRecord.Reason;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses JSON into {@link Fields}, keeping each number as it is spelled. */
public final class JsonRecords {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          // A NaN spoils a record only for the targets that take that field.
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(Limits.NESTING_DEPTH)
                  .maxNumberLength(Limits.NUMBER_DIGITS)
                  .build())
          .build();

  private JsonRecords() {}

  /** Parses a record, which must be one JSON object. */
  public static Fields parse(byte[] json) throws InvalidRecord {
    Object value = parseValue(json);
    if (value instanceof Fields fields) {
      return fields;
    }
    String what = value instanceof List ? "an array" : "a single value";
    throw new InvalidRecord(
        Reason.UNDECODABLE, null, "The record is " + what + ", not a JSON object.");
  }

  /** Parses a Kafka key: a JSON object, a JSON string, or else bare text. */
  public static @Nullable Object parseKey(byte[] key) throws InvalidRecord {
    checkSize(key);
    if (key.length > 0 && (key[0] == '{' || key[0] == '"')) {
      return parseValue(key);
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(key)).toString();
    } catch (CharacterCodingException e) {
      return new Fields.Unreadable(
          HexFormat.of().formatHex(key), "(in hexadecimal) is a Kafka key that is not UTF-8 text.");
    }
  }

  /** Refuses a key or value past the size limit, whatever its format. */
  public static void checkSize(byte[] bytes) throws InvalidRecord {
    if (bytes.length > Limits.RECORD_BYTES) {
      throw new InvalidRecord(
          Reason.TOO_LARGE,
          null,
          "The record has "
              + bytes.length
              + " bytes, and the limit is "
              + Limits.RECORD_BYTES
              + ".");
    }
  }

  private static @Nullable Object parseValue(byte[] json) throws InvalidRecord {
    checkSize(json);
    try (JsonParser parser = JSON.createParser(json)) {
      JsonToken first = parser.nextToken();
      if (first == null) {
        throw new InvalidRecord(
            Reason.UNDECODABLE, null, "The record is empty, not a JSON object.");
      }
      Object value = value(parser, first);
      if (parser.nextToken() != null) {
        throw new InvalidRecord(
            Reason.UNDECODABLE, null, "The record has more than one JSON value.");
      }
      return value;
    } catch (StreamConstraintsException e) {
      throw new InvalidRecord(
          Reason.TOO_LARGE,
          null,
          "The record is past a limit: "
              + e.getOriginalMessage().replaceAll(", from `.*`", "")
              + ".");
    } catch (IOException e) {
      throw new InvalidRecord(
          Reason.UNDECODABLE, null, "The record is not JSON: " + cause(e) + ".");
    }
  }

  private static String cause(IOException e) {
    if (!(e instanceof JsonProcessingException json) || json.getLocation() == null) {
      return String.valueOf(e.getMessage());
    }
    // What follows a colon or a bracket is Jackson's advice to programmers.
    return json.getOriginalMessage().split(": | \\((?=for |start )", 2)[0]
        + " at byte "
        + json.getLocation().getByteOffset();
  }

  private static @Nullable Object value(JsonParser parser, JsonToken token)
      throws IOException, InvalidRecord {
    return switch (token) {
      case VALUE_STRING -> parser.getText();
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> number(parser.getText());
      case VALUE_TRUE -> true;
      case VALUE_FALSE -> false;
      case START_OBJECT -> object(parser);
      case START_ARRAY -> array(parser);
      default -> null;
    };
  }

  private static Object number(String text) {
    return Character.isDigit(text.charAt(text.length() - 1))
        ? new Fields.Exact(text)
        : new Fields.Unreadable(text, "is not a finite number.");
  }

  private static Fields object(JsonParser parser) throws IOException, InvalidRecord {
    Fields fields = new Fields();
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      fields.add(name, value(parser, parser.nextToken()));
    }
    return fields;
  }

  private static List<@Nullable Object> array(JsonParser parser) throws IOException, InvalidRecord {
    String name = parser.currentName();
    List<@Nullable Object> elements = new ArrayList<>();
    for (JsonToken token = parser.nextToken();
        token != JsonToken.END_ARRAY;
        token = parser.nextToken()) {
      if (elements.size() == Limits.ARRAY_ELEMENTS) {
        throw new InvalidRecord(
            Reason.TOO_LARGE,
            name,
            "An array"
                + (name == null ? "" : " in " + name)
                + " has more than the limit of "
                + Limits.ARRAY_ELEMENTS
                + " elements.");
      }
      elements.add(value(parser, token));
    }
    return elements;
  }
}

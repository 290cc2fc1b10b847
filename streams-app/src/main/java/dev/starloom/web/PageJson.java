package dev.starloom.web;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.starloom.topology.ReportJson;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;

/** The reports for JavaScript, which would round a surrogate key: such numbers go as text. */
final class PageJson {
  private static final long LARGEST_EXACT = (1L << 53) - 1;
  private static final ObjectMapper MAPPER =
      ReportJson.mapper()
          .registerModule(
              new SimpleModule("exact")
                  .addSerializer(Long.class, new Exact())
                  .addSerializer(long.class, new Exact())
                  .addSerializer(BigInteger.class, new Exact())
                  .addSerializer(BigDecimal.class, new Exact()));

  private PageJson() {}

  static String of(Object report) throws IOException {
    return MAPPER.writeValueAsString(report);
  }

  private static final class Exact extends JsonSerializer<Number> {
    @Override
    public void serialize(Number number, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      if (number instanceof Long whole && -LARGEST_EXACT <= whole && whole <= LARGEST_EXACT) {
        out.writeNumber(whole);
      } else {
        out.writeString(
            number instanceof BigDecimal decimal ? decimal.toPlainString() : number.toString());
      }
    }
  }
}

package dev.penstock.spark.internal.sink;

import dev.penstock.internal.shaded.jackson.core.JsonProcessingException;
import dev.penstock.internal.shaded.jackson.core.util.DefaultIndenter;
import dev.penstock.internal.shaded.jackson.core.util.DefaultPrettyPrinter;
import dev.penstock.internal.shaded.jackson.core.util.Separators;
import dev.penstock.internal.shaded.jackson.databind.DeserializationFeature;
import dev.penstock.internal.shaded.jackson.databind.ObjectMapper;
import dev.penstock.internal.shaded.jackson.datatype.jdk8.Jdk8Module;
import java.io.IOException;
import java.util.Optional;

/**
 * Writes and reads the records that the sinks keep as JSON. A later version's fields are skipped.
 */
public final class SinkJson {
  private static final ObjectMapper MAPPER =
      new ObjectMapper()
          .registerModule(new Jdk8Module())
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
              DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES);

  private SinkJson() {}

  public static String write(Object value) {
    return MAPPER.valueToTree(value).toString();
  }

  /** As {@link #write}, indented for people. */
  public static String pretty(Object value) throws IOException {
    Separators separators =
        Separators.createDefaultInstance()
            .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
            .withArrayEmptySeparator("");
    return MAPPER
        .writer(
            new DefaultPrettyPrinter(separators)
                .withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE))
        .writeValueAsString(value);
  }

  /** Empty if the text is not such a value. */
  public static <T> Optional<T> read(String json, Class<T> type) {
    try {
      return Optional.ofNullable(MAPPER.readValue(json, type));
    } catch (JsonProcessingException e) {
      return Optional.empty();
    }
  }
}

package dev.penstock.runtime.internal.json;

import dev.penstock.internal.shaded.jackson.core.JsonFactory;
import dev.penstock.internal.shaded.jackson.core.JsonGenerator;
import dev.penstock.internal.shaded.jackson.core.JsonParser;
import dev.penstock.internal.shaded.jackson.core.PrettyPrinter;
import dev.penstock.internal.shaded.jackson.core.StreamReadConstraints;
import dev.penstock.internal.shaded.jackson.core.StreamWriteFeature;
import dev.penstock.internal.shaded.jackson.core.util.DefaultIndenter;
import dev.penstock.internal.shaded.jackson.core.util.DefaultPrettyPrinter;
import dev.penstock.internal.shaded.jackson.core.util.Separators;
import dev.penstock.internal.shaded.jackson.databind.ObjectMapper;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.SafeText;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Writes records as JSON and reads them back, passing over fields that a later version added. */
public final class JsonCodec {
  /** It has no limit on lengths, since whatever was written has to be read again. */
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNumberLength(Integer.MAX_VALUE)
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .build())
          .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
          .build();

  private interface Reading<T> {
    @Nullable T from(RecordReader reader) throws IOException;
  }

  private JsonCodec() {}

  public static String write(Object value) {
    return write(value, null);
  }

  private static String write(Object value, @Nullable PrettyPrinter printer) {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = FACTORY.createGenerator(text)) {
      RecordWriter.write(out.setPrettyPrinter(printer), value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return escapeLoneSurrogates(text.toString());
  }

  /** Jackson leaves them as they are, and UTF-8 would then turn them into question marks. */
  private static String escapeLoneSurrogates(String json) {
    if (SafeText.isStorable(json)) {
      return json;
    }
    StringBuilder escaped = new StringBuilder();
    for (int i = 0; i < json.length(); i++) {
      if (SafeText.isLoneSurrogate(json, i)) {
        escaped.append("\\u").append(Integer.toHexString(json.charAt(i)));
      } else {
        escaped.append(json.charAt(i));
      }
    }
    return escaped.toString();
  }

  /** As {@link #write}, indented for people. */
  public static String pretty(Object value) {
    Separators separators =
        Separators.createDefaultInstance()
            .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
            .withObjectEmptySeparator("")
            .withArrayEmptySeparator("");
    return write(
        value,
        new DefaultPrettyPrinter(separators)
            .withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE));
  }

  public static <T> T read(String json, Class<T> type) {
    return read(json, type, reader -> type.cast(reader.value(type)));
  }

  private static <T> T read(String json, Class<?> type, Reading<T> reading) {
    try (JsonParser in = FACTORY.createParser(json)) {
      T value = in.nextToken() == null ? null : reading.from(new RecordReader(in));
      if (value != null && in.nextToken() == null) {
        return value;
      }
    } catch (IOException e) {
      // Its message would quote the text.
    }
    throw new PipelineException(
        ExitCode.FAILED,
        "Cannot read a stored %s: it is damaged, or a newer Penstock wrote it. Upgrade Penstock."
            .formatted(type.getSimpleName()));
  }

  /** Reads one value after another, in whichever Unicode encoding the stream turns out to have. */
  public static JsonParser parser(InputStream in) throws IOException {
    return new ObjectMapper()
        .createParser(in)
        .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
  }

  public static <T> List<T> readList(String json, Class<T> type) {
    if (json.equals("[]")) {
      return List.of();
    }
    List<?> list = read(json, type, reader -> reader.list(type));
    return list.stream().map(type::cast).toList();
  }

  public static <T> Map<String, T> readMap(String json, Class<T> type) {
    if (json.equals("{}")) {
      return Collections.emptyMap();
    }
    Map<String, ?> read = read(json, type, reader -> reader.map(type));
    Map<String, T> map = new TreeMap<>();
    read.forEach((name, value) -> map.put(name, type.cast(value)));
    return Collections.unmodifiableMap(map);
  }
}

package dev.penstock.controlplane.internal.jdbc.export;

import dev.penstock.controlplane.internal.jdbc.db.StoreSchema;
import dev.penstock.internal.shaded.jackson.core.JsonFactory;
import dev.penstock.internal.shaded.jackson.core.JsonParser;
import dev.penstock.internal.shaded.jackson.core.JsonProcessingException;
import dev.penstock.internal.shaded.jackson.core.JsonToken;
import dev.penstock.internal.shaded.jackson.core.StreamReadConstraints;
import dev.penstock.internal.shaded.jackson.core.io.JsonEOFException;
import dev.penstock.runtime.store.StoreExport;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the {@link ExportFormat}, one row at a time, and checks that the file is whole. */
final class ExportReader {
  /** A version's list of files can be longer than the parser allows by default. */
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
          .build();

  private static final String FOREIGN = "it is not a file that 'pipeline store export' wrote";
  private static final String CUT =
      "it ends before its last line, so it was cut short. Copy or export it again";

  /** Receives the lines. They are not known to be right until {@link #read} has returned. */
  interface ExportListener {
    default void header(ExportFormat.ExportHeader header) {}

    default void heading(ExportFormat.TableHeading heading) {}

    default void row(List<@Nullable Object> values) {}
  }

  /** Says what is wrong with the file, in a clause that the caller completes. */
  static final class InvalidExport extends IOException {
    InvalidExport(String cause) {
      super(cause);
    }
  }

  private final JsonParser parser;

  private ExportReader(JsonParser parser) {
    this.parser = parser;
  }

  static StoreExport read(InputStream in, ExportListener target) throws IOException {
    boolean isOurs = false;
    try (JsonParser parser = FACTORY.createParser(in)) {
      ExportReader reader = new ExportReader(parser);
      reader.requireOurs();
      isOurs = true;
      return reader.read(target);
    } catch (JsonProcessingException | CharConversionException e) {
      throw new InvalidExport(isOurs ? "it is damaged. Copy or export it again" : FOREIGN);
    }
  }

  private void requireOurs() throws IOException {
    JsonToken first = parser.nextToken();
    if (first == null) {
      throw new InvalidExport("it is empty");
    }
    if (first != JsonToken.START_OBJECT
        || !"penstock".equals(parser.nextFieldName())
        || !ExportFormat.KIND.equals(parser.nextTextValue())) {
      throw new InvalidExport(FOREIGN);
    }
  }

  private StoreExport read(ExportListener target) throws IOException {
    try {
      ExportFormat.ExportHeader header = header();
      ExportFormat format = new ExportFormat(header);
      target.header(header);
      while (true) {
        if (next() == JsonToken.START_ARRAY) {
          List<@Nullable Object> row = array();
          byte[] unused = format.row(row);
          target.row(row);
          continue;
        }
        if (parser.currentToken() != JsonToken.START_OBJECT) {
          throw damaged();
        }
        Map<String, @Nullable Object> line = fields();
        if (line.containsKey("sha256")) {
          return end(format, line);
        }
        List<String> columns = new ArrayList<>();
        for (Object column : as(List.class, line.get("columns"))) {
          columns.add(as(String.class, column));
        }
        ExportFormat.TableHeading heading =
            new ExportFormat.TableHeading(
                as(String.class, line.get("table")), columns, as(Long.class, line.get("lastId")));
        byte[] unused = format.heading(heading);
        target.heading(heading);
      }
    } catch (JsonProcessingException | DateTimeParseException e) {
      throw e instanceof JsonEOFException ? new InvalidExport(CUT) : damaged();
    }
  }

  private ExportFormat.ExportHeader header() throws IOException {
    Map<String, @Nullable Object> line = fields();
    long format = as(Long.class, line.get("format"));
    int known = StoreSchema.CURRENT.scripts().size();
    if (format > known) {
      throw new InvalidExport(
          "it has format %s, and this Penstock knows %s. Upgrade Penstock"
              .formatted(format, known));
    }
    Object environment = line.get("environment");
    return new ExportFormat.ExportHeader(
        ExportFormat.KIND,
        (int) Math.max(format, 0),
        as(String.class, line.get("storeId")),
        environment == null ? Optional.empty() : Optional.of(as(String.class, environment)),
        Instant.parse(as(String.class, line.get("exportedAt"))));
  }

  private StoreExport end(ExportFormat format, Map<String, @Nullable Object> line)
      throws IOException {
    ExportFormat.ExportTrailer expected = format.end();
    if (!expected.rows().equals(line.get("rows"))
        || !expected.sha256().equals(line.get("sha256"))) {
      throw new InvalidExport(
          "its rows do not match the counts and digest in its last line, so it was changed after the export. Export it again");
    }
    if (parser.nextToken() != null) {
      throw atLine("follows the end of the export. Remove what was added");
    }
    return format.summary(expected);
  }

  private Map<String, @Nullable Object> fields() throws IOException {
    Map<String, @Nullable Object> fields = new HashMap<>();
    while (next() == JsonToken.FIELD_NAME) {
      String name = parser.currentName();
      fields.put(name, value(next()));
    }
    return fields;
  }

  private List<@Nullable Object> array() throws IOException {
    List<@Nullable Object> values = new ArrayList<>();
    for (JsonToken token = next(); token != JsonToken.END_ARRAY; token = next()) {
      values.add(value(token));
    }
    return values;
  }

  private @Nullable Object value(JsonToken token) throws IOException {
    return switch (token) {
      case VALUE_NULL -> null;
      case VALUE_STRING -> parser.getText();
      case VALUE_NUMBER_INT -> parser.getLongValue();
      case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
      case START_ARRAY -> array();
      case START_OBJECT -> fields();
      default -> throw damaged();
    };
  }

  private JsonToken next() throws IOException {
    JsonToken token = parser.nextToken();
    if (token == null) {
      throw new InvalidExport(CUT);
    }
    return token;
  }

  private <T> T as(Class<T> type, @Nullable Object value) throws InvalidExport {
    if (value == null || !type.isInstance(value)) {
      throw damaged();
    }
    return type.cast(value);
  }

  private InvalidExport damaged() {
    return atLine("is damaged or cut short. Copy or export it again");
  }

  private InvalidExport atLine(String fault) {
    return new InvalidExport("line " + parser.currentLocation().getLineNr() + " " + fault);
  }
}

package dev.penstock.quality.internal.value;

import dev.penstock.internal.shaded.jackson.core.JsonFactory;
import dev.penstock.internal.shaded.jackson.core.JsonParser;
import dev.penstock.internal.shaded.jackson.core.JsonToken;
import dev.penstock.internal.shaded.jackson.core.StreamReadConstraints;
import dev.penstock.internal.shaded.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Parses JSON into maps, lists and exact numbers, within limits. */
public final class JsonValues {
  public static final int MAX_DEPTH = 100;

  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          // Python writes NaN without quotes.
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(MAX_DEPTH + 2)
                  .maxStringLength(TextLimits.FIELD)
                  .build())
          .build();

  /** The JSON breaks a limit or repeats a key. Unlike the parser's, the message holds no cell. */
  public static final class RefusedException extends IOException {
    RefusedException(String fault) {
      super(fault);
    }
  }

  private JsonValues() {}

  public static JsonParser parser(Reader text) throws IOException {
    return FACTORY.createParser(text);
  }

  /** The value that starts at the parser's current token. */
  public static @Nullable Object read(JsonParser parser) throws IOException {
    return read(parser, parser.currentLocation().getCharOffset() + TextLimits.ROW, 0);
  }

  /** The object or array that a text spells, or null if it spells neither. */
  public static @Nullable Object container(String text) {
    try (JsonParser parser = FACTORY.createParser(text)) {
      JsonToken first = parser.nextToken();
      Object value = first != null && first.isStructStart() ? read(parser) : null;
      return parser.nextToken() == null ? value : null;
    } catch (IOException noJson) {
      return null;
    }
  }

  private static @Nullable Object read(JsonParser parser, long end, int depth) throws IOException {
    if (depth > MAX_DEPTH) {
      throw new RefusedException("is past the limit of " + MAX_DEPTH + " levels");
    }
    if (parser.currentLocation().getCharOffset() > end) {
      throw new RefusedException("is past the limit of " + TextLimits.ROW + " characters in a row");
    }
    return switch (parser.currentToken()) {
      case START_OBJECT -> object(parser, end, depth);
      case START_ARRAY -> {
        List<@Nullable Object> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          items.add(read(parser, end, depth + 1));
        }
        yield items;
      }
      case VALUE_NUMBER_INT -> parser.getNumberValue();
      case VALUE_NUMBER_FLOAT -> fraction(parser);
      case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
      case VALUE_STRING -> parser.getText();
      default -> null;
    };
  }

  private static Map<String, @Nullable Object> object(JsonParser parser, long end, int depth)
      throws IOException {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    while (parser.nextToken() != JsonToken.END_OBJECT) {
      String key = parser.currentName();
      int before = fields.size();
      parser.nextToken();
      fields.put(key, read(parser, end, depth + 1));
      if (fields.size() == before) {
        throw new RefusedException("has a key twice, and readers differ on which one counts");
      }
      if (depth == 0 && fields.size() > TextLimits.COLUMNS) {
        throw new RefusedException("is past the limit of " + TextLimits.COLUMNS + " columns");
      }
    }
    return fields;
  }

  private static Number fraction(JsonParser parser) throws IOException {
    if (parser.isNaN()) {
      return parser.getDoubleValue();
    }
    if (ExactNumbers.read(parser.getText()) instanceof ParsedValue.ExactValue exact) {
      return exact.number();
    }
    throw new RefusedException("has a number past the limit of " + ExactNumbers.LIMITS);
  }
}

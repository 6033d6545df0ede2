package dev.penstock.server.internal.lineage;

import dev.penstock.controlplane.internal.calls.WireCodec;
import dev.penstock.internal.shaded.jackson.core.JsonFactory;
import dev.penstock.internal.shaded.jackson.core.JsonParser;
import dev.penstock.internal.shaded.jackson.core.JsonToken;
import dev.penstock.internal.shaded.jackson.core.StreamReadConstraints;
import dev.penstock.internal.shaded.jackson.core.exc.StreamConstraintsException;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.SafeText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Walks JSON without building it, so that facets cost no memory. A null counts as absent. Refusals
 * name the field, and never its value.
 */
final class JsonCursor {
  private static final int MAX_TEXT = 4_096;
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxNestingDepth(WireCodec.MAX_DEPTH).build())
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .build();

  /** Reads the value that the cursor is at, or does nothing to have it skipped. */
  interface FieldReader {
    void read(String name) throws IOException;
  }

  interface ValueReader<T> {
    T read(JsonCursor cursor) throws IOException;
  }

  private final JsonParser parser;

  private JsonCursor(JsonParser parser) {
    this.parser = parser;
  }

  static <T> T read(byte[] json, ValueReader<T> whole) {
    try (JsonParser parser = FACTORY.createParser(json)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw refused("it is not one JSON object");
      }
      T value = whole.read(new JsonCursor(parser));
      if (parser.nextToken() != null) {
        throw refused("more follows the JSON object");
      }
      return value;
    } catch (StreamConstraintsException e) {
      throw refused(
          "it nests deeper than "
              + WireCodec.MAX_DEPTH
              + " levels, or a number or a key is too long");
    } catch (IOException e) {
      throw refused("it is not valid JSON");
    }
  }

  void object(FieldReader field) throws IOException {
    expect(JsonToken.START_OBJECT, "an object");
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      String name = parser.currentName();
      if (parser.nextToken() != JsonToken.VALUE_NULL) {
        field.read(name);
        parser.skipChildren();
      }
    }
  }

  /** Reads only the value at this path of keys, below the object that the cursor is at. */
  <T> Optional<T> within(ValueReader<T> value, String... keys) throws IOException {
    if (keys.length == 0) {
      return Optional.of(value.read(this));
    }
    List<T> found = new ArrayList<>();
    object(
        name -> {
          if (name.equals(keys[0]) && found.isEmpty()) {
            within(value, Arrays.copyOfRange(keys, 1, keys.length)).ifPresent(found::add);
          }
        });
    return found.stream().findFirst();
  }

  <T> List<T> array(int max, ValueReader<T> element) throws IOException {
    expect(JsonToken.START_ARRAY, "an array");
    String path = path();
    List<T> elements = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      if (elements.size() == max) {
        throw refused("'" + path + "' has more than " + SafeText.count(max, "element"));
      }
      elements.add(element.read(this));
    }
    return elements;
  }

  String text() throws IOException {
    expect(JsonToken.VALUE_STRING, "text");
    if (parser.getTextLength() > MAX_TEXT || parser.getText().isBlank()) {
      throw mustBe("1 to " + SafeText.count(MAX_TEXT, "character"));
    }
    return parser.getText();
  }

  /** Refuses the event if the object that has just been read lacked this field. */
  <T> T required(String name, @Nullable T value) {
    if (value == null) {
      String path = path();
      throw refused("'" + (path.isEmpty() ? "" : path + ".") + name + "' is missing");
    }
    return value;
  }

  PipelineException mustBe(String what) {
    return refused("'" + path() + "' must be " + what);
  }

  private void expect(JsonToken token, String what) {
    if (parser.currentToken() != token) {
      throw mustBe(what);
    }
  }

  /** The path is safe to quote: it holds only keys that the reader asked for. */
  private String path() {
    return parser
        .getParsingContext()
        .pathAsPointer()
        .toString()
        .replaceAll("/(\\d+)", "[$1]")
        .replace('/', '.')
        .replaceFirst("^\\.", "");
  }

  private static PipelineException refused(String cause) {
    return PipelineException.invalid(
        "Cannot take that event: "
            + cause
            + ". Send one RunEvent, JobEvent or DatasetEvent of OpenLineage 2-0-2.");
  }
}

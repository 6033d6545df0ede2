package dev.penstock.server.internal.rest;

import dev.penstock.controlplane.internal.calls.Page;
import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SpellingHint;
import dev.penstock.runtime.internal.time.TimeParser;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A query parameter, or a field of a body.
 *
 * @param reader throws a {@link PipelineException} for a value that it cannot take
 */
record Field<T>(String name, Shape shape, boolean isRequired, Function<JsonNode, T> reader) {
  static final Field<String> CURSOR = text("cursor", text -> text);
  static final Field<Integer> LIMIT = number("limit", Page.MAX);
  static final Field<String> REASON = storedText("reason").required();
  static final Field<String> REPROCESS = storedText("reprocess");
  static final Field<Map<String, String>> PARAMETERS =
      new Field<>("parameters", Shape.TEXTS, false, Field::parameters);

  /** The kinds of JSON value. */
  enum Shape {
    TEXT("text"),
    NUMBER("a whole number"),
    FLAG("true or false"),
    TEXTS("an object whose values are text");

    private final String words;

    Shape(String words) {
      this.words = words;
    }

    boolean fits(JsonNode value) {
      return switch (this) {
        case TEXT -> value.isTextual();
        case NUMBER -> value.isIntegralNumber();
        case FLAG -> value.isBoolean();
        case TEXTS ->
            value.isObject()
                && value.properties().stream().allMatch(each -> each.getValue().isTextual());
      };
    }
  }

  static <T> Field<T> text(String name, Function<String, T> parser) {
    return new Field<>(name, Shape.TEXT, false, value -> parser.apply(value.textValue()));
  }

  static Field<String> storedText(String name) {
    return text(name, text -> NameRules.requireText("text", text));
  }

  /** The name of a pipeline or an asset, or a run's id. */
  static Field<String> identifier(String name) {
    return text(name, text -> NameRules.require(name, text));
  }

  /** Letter case does not count. */
  static <E extends Enum<E>> Field<E> constant(String name, Class<E> type) {
    List<String> known = Stream.of(type.getEnumConstants()).map(Enum::name).toList();
    return text(
        name,
        text -> {
          String word = text.toUpperCase(Locale.ROOT);
          if (!known.contains(word)) {
            throw PipelineException.invalid(
                SafeText.quote(text) + " is none of its values" + SpellingHint.hint(text, known));
          }
          return Enum.valueOf(type, word);
        });
  }

  static Field<Instant> time(String name) {
    return text(name, text -> TimeParser.instant(text, ZoneOffset.UTC));
  }

  static Field<Boolean> flag(String name) {
    return new Field<>(name, Shape.FLAG, false, JsonNode::booleanValue);
  }

  static Field<Integer> number(String name, int max) {
    return new Field<>(
        name,
        Shape.NUMBER,
        false,
        value -> {
          if (!value.canConvertToInt() || value.intValue() < 1 || value.intValue() > max) {
            throw PipelineException.invalid("it must be from 1 to " + max);
          }
          return value.intValue();
        });
  }

  Field<T> required() {
    return new Field<>(name, shape, true, reader);
  }

  T read(JsonNode value) {
    if (!shape.fits(value)) {
      throw PipelineException.invalid("it must be " + shape.words);
    }
    return reader.apply(value);
  }

  private static Map<String, String> parameters(JsonNode object) {
    Map<String, String> parameters = new TreeMap<>();
    object.properties().forEach(each -> parameters.put(each.getKey(), each.getValue().textValue()));
    RunOptions.checkParameters(parameters);
    if (parameters.containsKey(RunOptions.REPLAY)) {
      throw PipelineException.invalid("a replay is launched with 'pipeline run'");
    }
    return parameters;
  }
}

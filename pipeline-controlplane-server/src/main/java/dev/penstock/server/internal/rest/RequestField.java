package dev.penstock.server.internal.rest;

import dev.penstock.controlplane.internal.calls.ResultPage;
import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.model.cost.UsageFigures;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SpellingHint;
import dev.penstock.runtime.internal.time.TimeParser;
import java.math.BigDecimal;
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
record RequestField<T>(
    String name, JsonKind shape, boolean isRequired, Function<JsonNode, T> reader) {
  static final RequestField<String> CURSOR = text("cursor", text -> text);
  static final RequestField<Integer> LIMIT = number("limit", ResultPage.MAX);
  static final RequestField<String> REASON = storedText("reason").required();
  static final RequestField<String> REPROCESS = storedText("reprocess");
  static final RequestField<Map<String, String>> PARAMETERS =
      new RequestField<>("parameters", JsonKind.TEXTS, false, RequestField::parameters);

  enum JsonKind {
    TEXT("text"),
    NUMBER("a whole number"),
    AMOUNT("a number"),
    FLAG("true or false"),
    TEXTS("an object whose values are text");

    private final String words;

    JsonKind(String words) {
      this.words = words;
    }

    boolean fits(JsonNode value) {
      return switch (this) {
        case TEXT -> value.isTextual();
        case NUMBER -> value.isIntegralNumber();
        case AMOUNT -> value.isNumber();
        case FLAG -> value.isBoolean();
        case TEXTS ->
            value.isObject()
                && value.properties().stream().allMatch(each -> each.getValue().isTextual());
      };
    }
  }

  static <T> RequestField<T> text(String name, Function<String, T> parser) {
    return new RequestField<>(name, JsonKind.TEXT, false, value -> parser.apply(value.textValue()));
  }

  static RequestField<String> storedText(String name) {
    return text(name, text -> NameRules.requireText("text", text));
  }

  /** Takes the name of a pipeline or an asset, or a run's id. */
  static RequestField<String> identifier(String name) {
    return text(name, text -> NameRules.require(name, text));
  }

  /** Takes the name of an enum constant, in any letter case. */
  static <E extends Enum<E>> RequestField<E> constant(String name, Class<E> type) {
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

  static RequestField<Instant> time(String name) {
    return text(name, text -> TimeParser.instant(text, ZoneOffset.UTC));
  }

  static RequestField<Boolean> flag(String name) {
    return new RequestField<>(name, JsonKind.FLAG, false, JsonNode::booleanValue);
  }

  static RequestField<Integer> number(String name, int max) {
    return new RequestField<>(
        name,
        JsonKind.NUMBER,
        false,
        value -> {
          if (!value.canConvertToInt() || value.intValue() < 1 || value.intValue() > max) {
            throw PipelineException.invalid("it must be from 1 to " + max);
          }
          return value.intValue();
        });
  }

  /** Takes an amount of money. */
  static RequestField<BigDecimal> amount(String name) {
    return new RequestField<>(
        name,
        JsonKind.AMOUNT,
        false,
        value -> {
          if (!Double.isFinite(value.doubleValue())
              || !UsageFigures.isAmount(value.decimalValue())) {
            throw PipelineException.invalid("it " + UsageFigures.AMOUNT_RULE);
          }
          return value.decimalValue();
        });
  }

  RequestField<T> required() {
    return new RequestField<>(name, shape, true, reader);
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

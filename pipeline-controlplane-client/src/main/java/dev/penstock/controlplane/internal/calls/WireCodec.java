package dev.penstock.controlplane.internal.calls;

import dev.penstock.internal.shaded.jackson.annotation.JsonSetter;
import dev.penstock.internal.shaded.jackson.annotation.Nulls;
import dev.penstock.internal.shaded.jackson.core.JsonFactory;
import dev.penstock.internal.shaded.jackson.core.JsonParser;
import dev.penstock.internal.shaded.jackson.core.JsonProcessingException;
import dev.penstock.internal.shaded.jackson.core.JsonToken;
import dev.penstock.internal.shaded.jackson.core.StreamReadConstraints;
import dev.penstock.internal.shaded.jackson.core.StreamReadFeature;
import dev.penstock.internal.shaded.jackson.core.exc.StreamConstraintsException;
import dev.penstock.internal.shaded.jackson.databind.DeserializationFeature;
import dev.penstock.internal.shaded.jackson.databind.JsonMappingException;
import dev.penstock.internal.shaded.jackson.databind.ObjectMapper;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.failure.CauseChain;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.quality.StoredCheckResult;
import dev.penstock.runtime.internal.text.SafeText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Type;
import java.nio.file.InvalidPathException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads and writes the JSON of calls. It ignores fields that a later version added. */
public final class WireCodec {
  /** How deep JSON may nest. */
  public static final int MAX_DEPTH = 64;

  /** Room for the longest figure that a check may have, with its sign, point and exponent. */
  private static final int MAX_NUMBER = StoredCheckResult.MAX_DIGITS + 100;

  private static final ObjectMapper MAPPER =
      JsonCodec.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxNestingDepth(MAX_DEPTH)
                          .maxStringLength(Integer.MAX_VALUE)
                          .maxNumberLength(MAX_NUMBER)
                          .build())
                  .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                  .build())
          .addModule(WireTypes.module())
          .addHandler(WireTypes.laterConstants())
          .defaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL))
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
          .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
          .build();

  private WireCodec() {}

  public static byte[] write(@Nullable Object value) {
    try {
      return MAPPER.writeValueAsBytes(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads a reply, which is null only for a call that has no result. */
  public static @Nullable Object read(byte[] json, Type type) throws IOException {
    if (type == void.class) {
      return null;
    }
    Object value = MAPPER.readValue(json, MAPPER.constructType(type));
    if (value == null) {
      throw new IOException("no value");
    }
    return value;
  }

  /**
   * Reads a request.
   *
   * @throws PipelineException naming the field that is wrong, and never its value
   */
  public static Map<String, Object> arguments(StoreCall call, byte[] json) {
    String cannot = "Cannot read the arguments of " + call + ": ";
    Map<String, Type> types = call.parameters();
    Map<String, Object> arguments = new LinkedHashMap<>();
    String name = "";
    try (JsonParser parser = MAPPER.createParser(json)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw PipelineException.invalid(cannot + "send a JSON object.");
      }
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        name = parser.currentName();
        Type type = types.get(name);
        if (parser.nextToken() == JsonToken.VALUE_NULL || type == null) {
          parser.skipChildren();
          continue;
        }
        Object value = MAPPER.readValue(parser, MAPPER.constructType(type));
        if (value != null) {
          arguments.put(name, value);
        }
      }
      if (parser.nextToken() != null) {
        throw PipelineException.invalid(cannot + "more follows the JSON object.");
      }
    } catch (IOException | InvalidPathException e) {
      throw explain(cannot, name, e);
    }
    List<String> missing =
        call.required().stream().filter(each -> !arguments.containsKey(each)).toList();
    if (!missing.isEmpty()) {
      throw PipelineException.invalid(cannot + "add " + String.join(", ", missing) + ".");
    }
    return arguments;
  }

  private static PipelineException explain(String cannot, String argument, Exception thrown) {
    for (Throwable cause : CauseChain.of(thrown)) {
      if (cause instanceof PipelineException refusal) {
        return refusal;
      }
      if (cause instanceof StreamConstraintsException) {
        return PipelineException.invalid(
            "%sthey nest deeper than %s levels, or a number or name is too long."
                .formatted(cannot, MAX_DEPTH));
      }
    }
    if (!(thrown instanceof JsonMappingException mismatch)) {
      return PipelineException.invalid(cannot + "they are not valid JSON.");
    }
    StringBuilder path = new StringBuilder(argument);
    for (JsonMappingException.Reference step : mismatch.getPath()) {
      String field = step.getFieldName();
      path.append(field == null ? "[" + step.getIndex() + "]" : "." + field);
    }
    return PipelineException.invalid(
        "%s%s is missing, or is not as /api/v1/openapi.json describes it."
            .formatted(cannot, SafeText.quote(path.toString())));
  }
}

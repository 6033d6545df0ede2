package dev.penstock.server.internal.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.controlplane.internal.calls.WireCodec;
import dev.penstock.internal.shaded.jackson.core.JsonFactory;
import dev.penstock.internal.shaded.jackson.core.JsonLocation;
import dev.penstock.internal.shaded.jackson.core.JsonProcessingException;
import dev.penstock.internal.shaded.jackson.core.StreamReadConstraints;
import dev.penstock.internal.shaded.jackson.core.StreamReadFeature;
import dev.penstock.internal.shaded.jackson.core.exc.StreamConstraintsException;
import dev.penstock.internal.shaded.jackson.databind.DeserializationFeature;
import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import dev.penstock.internal.shaded.jackson.databind.ObjectMapper;
import dev.penstock.internal.shaded.jackson.databind.json.JsonMapper;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import dev.penstock.server.internal.web.HttpRefusal;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads a request's body as a JSON object, whatever its Content-Type says. */
final class JsonBody {
  static final int MAX_BYTES = 1 << 20;

  /** Tokens are limited too, since small values take many times their size once parsed. */
  private static final int MAX_TOKENS = 10_000;

  private static final ObjectMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxNestingDepth(WireCodec.MAX_DEPTH)
                          .maxTokenCount(MAX_TOKENS)
                          .build())
                  .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                  .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                  .build())
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  private JsonBody() {}

  /** An empty body has no fields. No message quotes the body, which may hold a secret. */
  static Map<String, JsonNode> read(AuthenticatedRequest request, String action)
      throws IOException {
    byte[] bytes = request.body(MAX_BYTES);
    String cannot = "Cannot " + action + ": the body ";
    JsonNode root;
    try {
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      root = MAPPER.readTree(text.startsWith("\uFEFF") ? text.substring(1) : text);
    } catch (CharacterCodingException e) {
      throw new HttpRefusal(400, cannot + "is not UTF-8. Send it in that encoding.");
    } catch (StreamConstraintsException e) {
      throw new HttpRefusal(
          400,
          cannot
              + "nests deeper than %s levels, has more than %s, or has too long a name or number. Send a simpler one."
                  .formatted(WireCodec.MAX_DEPTH, SafeText.count(MAX_TOKENS, "JSON token")));
    } catch (JsonProcessingException e) {
      throw new HttpRefusal(400, cannot + explain(e) + ". Send one JSON object.");
    }
    if (!root.isMissingNode() && !root.isObject()) {
      throw new HttpRefusal(400, cannot + "is not a JSON object. Send one.");
    }
    Map<String, JsonNode> fields = new LinkedHashMap<>();
    root.properties().forEach(each -> fields.put(each.getKey(), each.getValue()));
    return fields;
  }

  private static String explain(JsonProcessingException e) {
    JsonLocation at = e.getLocation();
    boolean repeated = String.valueOf(e.getOriginalMessage()).startsWith("Duplicate field");
    return (repeated ? "repeats a field" : "is not valid JSON")
        + (at == null ? "" : " at line %s, column %s".formatted(at.getLineNr(), at.getColumnNr()));
  }
}

package dev.penstock.runtime.internal.orchestrator;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.internal.shaded.jackson.core.JsonProcessingException;
import dev.penstock.internal.shaded.jackson.databind.DeserializationFeature;
import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import dev.penstock.internal.shaded.jackson.databind.ObjectMapper;
import dev.penstock.runtime.internal.text.TextFile;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Base64;
import java.util.Optional;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipException;

/** Reads JSON that another system wrote. No failure quotes it, as it may hold a secret. */
final class ForeignJson {
  private static final ObjectMapper MAPPER =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private ForeignJson() {}

  static JsonNode object(String json) throws IOException {
    JsonNode root;
    try {
      root = MAPPER.readTree(json);
    } catch (JsonProcessingException e) {
      throw new IOException("it is not valid JSON");
    }
    if (!root.isObject()) {
      throw new IOException("it is not a JSON object");
    }
    return root;
  }

  /** Reads base64(zlib(JSON)), and inflates no more than {@link TextFile#MAX_BYTES}. */
  static JsonNode packed(String text) throws IOException {
    try (InputStream in =
        new InflaterInputStream(
            new ByteArrayInputStream(Base64.getDecoder().decode(text.strip().getBytes(UTF_8))))) {
      return object(TextFile.read(in));
    } catch (IllegalArgumentException | ZipException | EOFException e) {
      throw new IOException("it is not zlib data in base64");
    }
  }

  /** The field's text, or empty if it is missing, blank or not text. */
  static Optional<String> text(JsonNode field) {
    return Optional.ofNullable(field.textValue()).filter(text -> !text.isBlank());
  }
}

package dev.penstock.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.internal.shaded.jackson.databind.DeserializationFeature;
import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import dev.penstock.internal.shaded.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** How a process ended, and what it printed. */
public record Result(int status, String out, String err) {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  public Result exits(int expected) {
    assertThat(status).as("the status after%n%s%s", out, err).isEqualTo(expected);
    assertThat(out + err).doesNotContain("\tat ", "Exception in thread", "fault in Penstock");
    return this;
  }

  /** Fails unless standard output is one JSON value and nothing else. */
  public JsonNode json() throws IOException {
    assertThat(out).isNotBlank();
    return JSON.readTree(out);
  }

  public String at(String pointer) throws IOException {
    return json().requiredAt(pointer).asText();
  }

  /** One field of each item of an array. */
  public List<String> each(String pointer, String field) throws IOException {
    List<String> values = new ArrayList<>();
    json().requiredAt(pointer).forEach(item -> values.add(item.required(field).asText()));
    return values;
  }
}

package dev.penstock.runtime.internal.orchestrator;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Base64;
import java.util.zip.DeflaterOutputStream;

/** Packs values as Dagster does. Single quotes in the JSON stand for double ones. */
final class PipesVariables {
  private PipesVariables() {}

  static String pack(String json) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new DeflaterOutputStream(bytes)) {
      out.write(json.replace('\'', '"').getBytes(UTF_8));
    }
    return Base64.getEncoder().encodeToString(bytes.toByteArray());
  }

  static String context(String fields) throws IOException {
    return pack(
        "{'data': {'run_id': 'd-1', 'job_name': 'sales', 'retry_number': 1, " + fields + "}}");
  }
}

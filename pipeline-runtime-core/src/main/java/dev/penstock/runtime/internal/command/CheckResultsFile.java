package dev.penstock.runtime.internal.command;

import dev.penstock.internal.shaded.jackson.core.JsonParser;
import dev.penstock.internal.shaded.jackson.core.JsonProcessingException;
import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.text.SafeText;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads the results that a wrapped command leaves: JSON lines, or dbt's {@code run_results.json}.
 */
final class CheckResultsFile {
  private static final long MAX_BYTES = 64 << 20;

  /** The statuses of a node that dbt built, or did not have to build. */
  private static final Set<String> DBT_IN_ORDER = Set.of("success", "no-op", "reused");

  private final Run run;
  private final List<String> assets;
  private int line;

  private CheckResultsFile(Run run, List<String> assets) {
    this.run = run;
    this.assets = assets;
  }

  static void emit(Path file, Run run, List<String> assets) throws IOException {
    CheckResultsFile results = new CheckResultsFile(run, assets);
    if (Files.size(file) > MAX_BYTES) {
      throw PipelineException.invalid(
          "Cannot read PIPELINE_CHECKS: it is past the limit of 64 MiB.");
    }
    try (JsonParser parser = JsonCodec.parser(Files.newInputStream(file))) {
      while (parser.nextToken() != null) {
        results.line = parser.currentTokenLocation().getLineNr();
        JsonNode value = parser.readValueAsTree();
        if (value.path("results").isArray()) {
          value.path("results").forEach(results::emitDbt);
        } else {
          results.emitOwn(value);
        }
      }
    } catch (JsonProcessingException e) {
      results.line = e.getLocation() == null ? results.line : e.getLocation().getLineNr();
      throw results.damaged("is not JSON");
    }
  }

  private void emitOwn(JsonNode value) {
    for (Iterator<String> keys = value.fieldNames(); keys.hasNext(); ) {
      String key = keys.next();
      if (!key.matches("id|outcome|severity|observed|message|asset|partition")) {
        throw damaged("has the unknown key " + SafeText.quote(key));
      }
    }
    if (!value.path("id").isTextual()) {
      throw damaged("has no \"id\" in quotes");
    }
    CheckResult result =
        CheckResult.of(
            value.path("id").asText(),
            constant(CheckOutcome.class, "outcome", value.path("outcome").asText("")),
            constant(Severity.class, "severity", value.path("severity").asText("error")),
            figure(value.path("observed")),
            value.path("message").asText(""));
    for (String asset : value.hasNonNull("asset") ? List.of(value.get("asset").asText()) : assets) {
      if (value.hasNonNull("partition")) {
        run.output(asset).emit(Partition.parse(value.get("partition").asText()), result);
      } else {
        run.output(asset).emit(result);
      }
    }
  }

  /** Emits dbt's tests, and each model that failed, in whole or part, or was skipped. */
  private void emitDbt(JsonNode value) {
    String status = value.path("status").asText("");
    if (DBT_IN_ORDER.contains(status)) {
      return;
    }
    CheckOutcome outcome =
        switch (status) {
          case "pass" -> CheckOutcome.PASSED;
          case "fail", "warn" -> CheckOutcome.FAILED;
          default -> CheckOutcome.ERROR;
        };
    // dbt's own message is left out, since it may quote a cell through the database's error.
    CheckResult result =
        CheckResult.of(
            value.path("unique_id").asText("dbt"),
            outcome,
            status.equals("warn") ? Severity.WARNING : Severity.ERROR,
            figure(value.path("failures")),
            "dbt reports " + SafeText.quote(status) + ".");
    assets.forEach(asset -> run.output(asset).emit(result));
  }

  private static @Nullable BigDecimal figure(JsonNode value) {
    return value.isNumber() && Double.isFinite(value.doubleValue()) ? value.decimalValue() : null;
  }

  private <E extends Enum<E>> E constant(Class<E> type, String key, String word) {
    return EnumSet.allOf(type).stream()
        .filter(constant -> constant.name().equalsIgnoreCase(word))
        .findAny()
        .orElseThrow(() -> damaged("needs \"" + key + "\" to be one of " + EnumSet.allOf(type)));
  }

  private PipelineException damaged(String fault) {
    return PipelineException.invalid(
        "Cannot read PIPELINE_CHECKS: line %s %s. Write lines such as {\"id\": \"totals\", \"outcome\": \"PASSED\"}."
            .formatted(line, fault));
  }
}

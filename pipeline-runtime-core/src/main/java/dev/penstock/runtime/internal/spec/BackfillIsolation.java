package dev.penstock.runtime.internal.spec;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.NameRules;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The definition of an isolated backfill. Each output is an asset of its own, such as {@code
 * isolated-0f3a9c21.gold.orders}, which the job and policy still know by its declared name.
 */
public final class BackfillIsolation {
  private static final Pattern PREFIX = Pattern.compile("^isolated-[0-9a-f]{8}\\.");

  private BackfillIsolation() {}

  /** The asset's name in the definition's file, without the prefix of an isolated backfill. */
  public static String declared(String asset) {
    return PREFIX.matcher(asset).replaceFirst("");
  }

  public static boolean isIsolated(String asset) {
    return PREFIX.matcher(asset).find();
  }

  /**
   * Copies a definition so that it publishes beside the real assets, runs no {@code after_publish},
   * and registers no table.
   */
  public static PipelineSpec of(PipelineSpec spec, String backfillId) {
    if (spec.outputs().isEmpty()
        || spec.outputs().stream().anyMatch(output -> output.table().isPresent())) {
      throw PipelineException.invalid(
          "Cannot isolate a backfill of %s: only outputs that are folders can be. Run it against another environment's store."
              .formatted(spec.pipelineId()));
    }
    String tag = "isolated-" + backfillId.substring(backfillId.length() - 8);
    return new PipelineSpec(
        spec.pipelineId(),
        spec.owner(),
        spec.version(),
        spec.program(),
        spec.inputs(),
        spec.outputs().stream().map(output -> output(output, tag)).toList(),
        spec.timeline(),
        spec.schedule(),
        spec.policies(),
        spec.limits(),
        spec.deadLetters(),
        Optional.empty(),
        spec.notifyRules(),
        spec.logs(),
        spec.stream());
  }

  private static OutputSpec output(OutputSpec output, String tag) {
    return output.movedTo(
        NameRules.require("asset", tag + "." + output.asset()),
        output.sink(),
        output.location().map(location -> location.replaceFirst("/+$", "") + "." + tag),
        output.table());
  }
}

package dev.penstock.runtime.internal.spec;

import dev.penstock.runtime.internal.text.SecretRedactor;
import dev.penstock.runtime.internal.yaml.YamlFields;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/** Reads what a run does beside its outputs: {@code dead_letters} and {@code after_publish}. */
final class SideEffectReader {
  private SideEffectReader() {}

  static Optional<PipelineSpec.DeadLetters> deadLetters(YamlFields root) {
    if (!root.has("dead_letters")) {
      return Optional.empty();
    }
    YamlFields fields = root.mapping("dead_letters");
    if (!fields.has("max_rejected") && !fields.has("max_percent")) {
      root.problem("dead_letters", "'dead_letters' needs 'max_rejected', 'max_percent' or both");
    }
    if (root.has("command")) {
      root.problem(
          "dead_letters", "'dead_letters' applies to a Java job, not to a command; remove it");
    }
    PipelineSpec.DeadLetters read =
        new PipelineSpec.DeadLetters(
            fields.parsed("location", ValueParsers::place),
            fields.integer("max_rejected", 0, Integer.MAX_VALUE),
            fields.parsed("max_percent", SideEffectReader::percent));
    fields.refuseUnknownKeys();
    return Optional.of(read);
  }

  static Optional<PipelineSpec.AfterPublish> afterPublish(YamlFields root) {
    if (!root.has("after_publish")) {
      return Optional.empty();
    }
    YamlFields fields = root.mapping("after_publish");
    List<String> command = fields.texts("command");
    if (command.isEmpty()) {
      root.problem("after_publish", "'after_publish' needs a command, such as [sh, deliver.sh]");
    }
    if (SecretRedactor.commandHoldsCredential(command)) {
      fields.problem("command", "command holds a credential; write ${env:NAME} in its place");
    }
    if (root.mappings("outputs").isEmpty()) {
      root.problem("after_publish", "'after_publish' needs an output to be published");
    }
    boolean idempotent = fields.bool("idempotent").orElse(false);
    fields.refuseUnknownKeys();
    return Optional.of(new PipelineSpec.AfterPublish(command, idempotent));
  }

  private static BigDecimal percent(String text) {
    String number = text.replaceFirst(" ?%$", "");
    if (!number.matches("100|\\d{1,2}(\\.\\d{1,9})?")) {
      throw new IllegalArgumentException("is not a number from 0 to 100, such as 0.5");
    }
    return new BigDecimal(number);
  }
}

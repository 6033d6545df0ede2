package dev.penstock.cli.internal.asset;

import dev.penstock.runtime.PipelineException;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The options of a command that marks an asset, or with {@code --undo} removes the mark. */
final class UndoableOptions {
  @Option(
      names = "--reason",
      paramLabel = "TEXT",
      description = "Why. Required, except with --undo.")
  private Optional<String> reason = Optional.empty();

  @Option(names = "--undo", description = "Take it back.")
  private boolean undo;

  boolean isUndone() {
    return undo;
  }

  /** Returns the reason, or refuses the {@code action}, such as "deprecate sales", without one. */
  String reason(String action) {
    return reason
        .or(() -> Optional.of("no reason given").filter(unused -> undo))
        .orElseThrow(
            () ->
                PipelineException.invalid(
                    "Cannot " + action + ": its readers need to know why. Add --reason TEXT."));
  }
}

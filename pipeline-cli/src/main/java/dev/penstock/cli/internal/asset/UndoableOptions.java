package dev.penstock.cli.internal.asset;

import dev.penstock.runtime.PipelineException;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The options of a command that declares something of an asset, or takes that back. */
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

  /** The action is for the message, such as "deprecate sales". */
  String reason(String action) {
    return reason
        .or(() -> Optional.of("no reason given").filter(unused -> undo))
        .orElseThrow(
            () ->
                PipelineException.invalid(
                    "Cannot " + action + ": its readers need to know why. Add --reason TEXT."));
  }
}

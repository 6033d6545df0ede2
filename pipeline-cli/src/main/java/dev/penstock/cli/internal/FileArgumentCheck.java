package dev.penstock.cli.internal;

import dev.penstock.cli.internal.store.StoreCommand;
import dev.penstock.runtime.PipelineException;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** Refuses a dash or an empty word as a file argument, where it would be taken for a path. */
final class FileArgumentCheck {
  private static final Set<String> LABELS =
      Set.of("FILE", "DIR", "PATH", "DEFINITION", "CONTRACT", "OLD", "NEW", "WHERE");

  private FileArgumentCheck() {}

  static void check(CommandLine.ParseResult call) {
    for (CommandLine.Model.ArgSpec argument : call.matchedArgs()) {
      if (!LABELS.contains(argument.paramLabel())) {
        continue;
      }
      String name =
          argument instanceof CommandLine.Model.OptionSpec option
              ? option.longestName()
              : argument.paramLabel();
      boolean streams = argument.isPositional() && isStoreCommand(call.commandSpec().parent());
      if (argument.originalStringValues().contains("-") && !streams) {
        throw PipelineException.invalid(
            "Cannot use - as %s: only 'store export' and 'store import' take it for a standard stream. Name a file or a folder; ./- is one of that name."
                .formatted(name));
      }
      if (argument.originalStringValues().contains("")) {
        throw PipelineException.invalid(
            "Cannot use %s: its value is empty. Name a file or a folder.".formatted(name));
      }
    }
    call.subcommands().forEach(FileArgumentCheck::check);
  }

  private static boolean isStoreCommand(CommandLine.Model.@Nullable CommandSpec command) {
    return command != null && command.userObject() instanceof StoreCommand;
  }
}

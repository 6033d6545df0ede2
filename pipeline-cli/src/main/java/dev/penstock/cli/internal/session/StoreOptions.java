package dev.penstock.cli.internal.session;

import java.util.List;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Gives the {@link CommandSession}'s options for a store to the commands that open one, and no
 * others.
 */
public final class StoreOptions {
  private static final Set<String> WITHOUT_STORE =
      Set.of(
          "init",
          "add-input",
          "add-output",
          "add-quality-contract",
          "completion",
          "check",
          "contract",
          "schedule");

  private StoreOptions() {}

  public static void share(CommandLine root) {
    List<OptionSpec> options =
        root.getCommandSpec().options().stream()
            .filter(option -> !option.versionHelp())
            .filter(option -> option.scopeType() == CommandLine.ScopeType.LOCAL)
            .toList();
    root.getSubcommands().values().stream()
        .filter(command -> !WITHOUT_STORE.contains(command.getCommandName()))
        .forEach(command -> add(options, command));
  }

  /** They may also stand before the command's name. */
  public static void check(CommandLine.ParseResult call, CommandSession session) {
    for (CommandLine.ParseResult command : call.subcommands()) {
      if (WITHOUT_STORE.contains(command.commandSpec().name())) {
        session.requireNoStore(command.commandSpec().qualifiedName());
      }
    }
  }

  private static void add(List<OptionSpec> options, CommandLine command) {
    options.forEach(
        option ->
            command.getCommandSpec().addOption(OptionSpec.builder(option).inherited(true).build()));
    command.getSubcommands().values().forEach(below -> add(options, below));
  }
}

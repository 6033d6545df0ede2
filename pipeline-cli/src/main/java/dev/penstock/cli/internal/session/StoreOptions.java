package dev.penstock.cli.internal.session;

import java.util.List;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** Adds the store options of {@link CommandSession} to only those commands that open a store. */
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

  /** Refuses store options that come before the name of a command that opens no store. */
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

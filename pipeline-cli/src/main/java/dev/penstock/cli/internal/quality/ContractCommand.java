package dev.penstock.cli.internal.quality;

import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.cli.internal.terminal.TextTable;
import dev.penstock.quality.internal.draft.ContractChange;
import dev.penstock.quality.internal.draft.ContractDiff;
import dev.penstock.quality.internal.odcs.OdcsLoader;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.text.SafeText;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "contract", description = "Draft a contract from data, or compare two contracts.")
public final class ContractCommand extends BaseCommand {
  @Command(name = "infer", description = "Print a draft of a contract that a file meets.")
  void infer(
      @Parameters(
              paramLabel = "FILE",
              description = "CSV, JSON Lines or Parquet, or a folder of such files.")
          Path file,
      @Option(
              names = "--name",
              paramLabel = "NAME",
              description = "Of the contract and its object. Default: the file's.")
          Optional<String> name,
      @Mixin DataFileOptions reading)
      throws InterruptedException {
    String own =
        String.valueOf(file.toAbsolutePath().normalize().getFileName())
            .replaceFirst("(?<=.)\\..*", "");
    String yaml = reading.draftContract(name.orElse(own), file);
    session().printFile(new JsonObject().with("contract", yaml), yaml);
  }

  @Command(
      name = "diff",
      description = "Tell breaking changes from safe ones. Exits 3 if one breaks readers.")
  int diff(
      @Parameters(paramLabel = "OLD", description = "The contract that readers rely on.") Path old,
      @Parameters(paramLabel = "NEW", description = "The one that is to replace it.") Path next) {
    List<ContractChange> changes =
        ContractDiff.between(
            OdcsLoader.describe(OdcsLoader.read(old)), OdcsLoader.load(OdcsLoader.read(next)));
    long breaking =
        changes.stream().filter(change -> change.kind() == ContractChange.Kind.BREAKING).count();
    TextTable table = new TextTable("CHANGE", "OBJECT", "PROPERTY OR RULE", "WHAT");
    changes.forEach(
        change -> table.add(change.kind(), change.object(), change.subject(), change.message()));
    print(
        new JsonObject().with("breaking", breaking > 0).with("changes", changes),
        changes.isEmpty()
            ? "The contracts demand the same."
            : "%s\n\nOf %s, %s may break readers."
                .formatted(
                    table.render(""),
                    SafeText.count(changes.size(), "change"),
                    breaking == 0 ? "none" : breaking));
    return (breaking > 0 ? ExitCode.BLOCKED : ExitCode.OK).value();
  }
}

package dev.penstock.cli.internal.project;

import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "add-quality-contract",
    description = "Give an output a contract: yours, one drafted from data, or a starter.")
public final class AddContractCommand extends AddCommand {
  @Parameters(arity = "0..1", paramLabel = "DEFINITION", description = DEFINITION)
  private @Nullable Path definition;

  @Option(
      names = "--output",
      paramLabel = "ASSET",
      description = "Which output, where there are several.")
  private Optional<String> output = Optional.empty();

  @Mixin private final ContractOptions contract = new ContractOptions();

  @Override
  @Nullable Path named() {
    return definition;
  }

  @Override
  DefinitionEditor.EditResult addTo(DefinitionFile file) throws InterruptedException {
    return DefinitionEditor.contract(
        file,
        output,
        contract.source().orElse(new ContractSource.StarterContract()),
        contract.text());
  }

  @Override
  String subject(String asset) {
    return "a contract for " + asset;
  }

  @Override
  String next(DefinitionEditor.EditResult added) {
    return "Each run now checks the output against it.";
  }
}

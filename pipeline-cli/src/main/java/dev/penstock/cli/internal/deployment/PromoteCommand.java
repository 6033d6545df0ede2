package dev.penstock.cli.internal.deployment;

import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SpellingHint;
import dev.penstock.runtime.store.Deployment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "promote",
    description = "Deploy what this store has to another environment's, under that one's policy.")
public final class PromoteCommand extends BaseCommand implements Runnable {
  @Parameters(
      arity = "1..*",
      paramLabel = "PIPELINE",
      description = "The name of a deployed pipeline.")
  private List<String> pipelines = new ArrayList<>();

  @Option(names = "--to", paramLabel = "URL", required = true, description = "The other store.")
  private String url = "";

  @Option(
      names = "--to-env",
      paramLabel = "NAME",
      description = "The environment that it must serve.")
  private Optional<String> environment = Optional.empty();

  @Option(
      names = "--to-password-file",
      paramLabel = "FILE",
      description = "Holds its password; or set PIPELINE_TARGET_PASSWORD.")
  private Optional<String> passwordFile = Optional.empty();

  @Option(
      names = "--to-token-file",
      paramLabel = "FILE",
      description = "Holds the token for its server; or set PIPELINE_TARGET_TOKEN.")
  private Optional<String> tokenFile = Optional.empty();

  @Option(
      names = "--folder",
      paramLabel = "DIR",
      description = "Where their files are in that environment. Default: as here.")
  private Optional<Path> folder = Optional.empty();

  @Override
  public void run() {
    List<Definition> definitions = pipelines.stream().distinct().map(this::definition).toList();
    try (RuntimeStore target = session().openOther(url, environment, passwordFile, tokenFile)) {
      DeployCommand.deploy(session(), target, definitions);
    }
  }

  private Definition definition(String id) {
    Optional<Deployment> found = store().deployments().find(id);
    if (found.isEmpty()) {
      throw PipelineException.invalid(
          "Cannot promote %s: it is not deployed in this store%s. Deploy it here first."
              .formatted(SafeText.quote(id), SpellingHint.hint(id, deployedPipelines())));
    }
    LoadedDefinition deployed = (LoadedDefinition) found.get().definition();
    Path there = folder.map(given -> given.toAbsolutePath().normalize()).orElse(deployed.folder());
    deployed.spec().inputs().forEach(input -> requireMovable(deployed, input, there));
    return new LoadedDefinition(deployed.spec(), there);
  }

  /** Refuses an input inside the old folder: its path is absolute by now, and would not move. */
  private static void requireMovable(LoadedDefinition deployed, InputSpec input, Path there) {
    String location = input.external().orElse("") + "/";
    if (location.startsWith(deployed.folder() + "/") && !location.startsWith(there + "/")) {
      throw PipelineException.invalid(
          "Cannot promote %s to %s: its input %s lies in %s, so it would go on reading this environment's data. Write that location with ${env:NAME}, or deploy from the other folder."
              .formatted(deployed.pipelineId(), there, input.asset(), deployed.folder()));
    }
  }
}

package dev.penstock.cli.internal.governance;

import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.cli.internal.terminal.TextTable;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.TextFile;
import dev.penstock.runtime.internal.view.GovernanceViews;
import dev.penstock.runtime.store.Deployment;
import dev.penstock.runtime.store.Policy;
import dev.penstock.runtime.store.PolicyDecision;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "policy", description = "See and change the rules that every pipeline is held to.")
public final class PolicyCommand extends BaseCommand {
  private static final int ALL = 10_000;

  @Command(name = "show", description = "Print the policy, as a document to edit and apply.")
  void show(
      @Parameters(
              arity = "0..1",
              paramLabel = "VERSION",
              description = "An earlier one; 0 is the defaults.")
          Optional<Integer> version) {
    Policy policy =
        version.isEmpty()
            ? store().policies().current()
            : store().policies().history(ALL).stream()
                .filter(each -> each.version() == version.get())
                .findAny()
                .orElseThrow(
                    () ->
                        PipelineException.invalid(
                            "Cannot find version %s of the policy. See 'pipeline policy history'."
                                .formatted(version.get())));
    session().printFile(GovernanceViews.policy(policy), policy.yaml());
  }

  @Command(name = "apply", description = "Make a file the next version of the policy.")
  void apply(
      @Parameters(paramLabel = "FILE", description = "The policy's YAML.") Path file,
      @Option(names = "--reason", paramLabel = "TEXT", required = true, description = WHY)
          String reason) {
    String yaml = read(file);
    RuntimeStore store = session().newOrExistingStore();
    int before = store.policies().current().version();
    Policy policy = store.policies().apply(yaml, reason);
    List<String> refused =
        store.deployments().list().stream()
            .flatMap(deployed -> refusal(store, deployed).stream())
            .toList();
    print(
        GovernanceViews.policy(policy).with("refusals", refused),
        "The policy is %s at version %s."
                .formatted(policy.version() == before ? "already" : "now", policy.version())
            + (refused.isEmpty()
                ? ""
                : "\nThese are deployed, and will be refused when they next run:\n"
                    + String.join("\n", refused)));
  }

  @Command(name = "history", description = "List the policy's versions, newest first.")
  void history(
      @Option(names = "--limit", paramLabel = "N", defaultValue = "20", description = DEFAULT)
          int limit) {
    List<Policy> versions = store().policies().history(limit);
    TextTable table = new TextTable("VERSION", "APPLIED", "BY", "REASON");
    versions.forEach(
        each ->
            table.add(
                each.version(),
                each.appliedAt(),
                each.appliedBy(),
                each.reason().orElse("the defaults")));
    print(versions.stream().map(GovernanceViews::policy).toList(), table.render("", limit));
  }

  private static Optional<String> refusal(RuntimeStore store, Deployment deployed) {
    try {
      List<PolicyDecision> unused = store.deployments().validate(List.of(deployed.definition()));
      return Optional.empty();
    } catch (PipelineException e) {
      return Optional.of(String.valueOf(e.getMessage()).replaceFirst("^Cannot deploy ", ""));
    }
  }

  private static String read(Path file) {
    try {
      return TextFile.read(file);
    } catch (IOException e) {
      throw PipelineException.invalid("Cannot load " + file + ": " + IoErrors.describe(e) + ".");
    }
  }
}

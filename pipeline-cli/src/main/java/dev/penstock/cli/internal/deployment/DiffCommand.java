package dev.penstock.cli.internal.deployment;

import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "diff",
    description = "Compare definitions with what is deployed. Exits 3 if they differ.")
public final class DiffCommand extends BaseCommand implements Callable<Integer> {
  @Mixin private final DefinitionSearch files = new DefinitionSearch();

  @Override
  public Integer call() throws IOException {
    List<LoadedDefinition> definitions = files.load();
    Map<String, List<String>> changes = new TreeMap<>();
    definitions.forEach(
        each ->
            changes.merge(
                each.pipelineId(),
                store().deployments().diff(each),
                (first, second) -> List.of("two definitions have this name")));
    files
        .removedPipelines(store().deployments(), definitions)
        .forEach(name -> changes.put(name, List.of("it is deployed, and its file is gone")));
    List<String> drifted =
        changes.entrySet().stream()
            .filter(each -> !each.getValue().isEmpty())
            .map(each -> each.getKey() + "\n  " + String.join("\n  ", each.getValue()))
            .toList();
    print(
        new JsonObject()
            .with("drift", !drifted.isEmpty())
            .with(
                "pipelines",
                changes.entrySet().stream()
                    .map(
                        each ->
                            new JsonObject()
                                .with("pipelineId", each.getKey())
                                .with("changes", each.getValue()))
                    .toList()),
        drifted.isEmpty()
            ? "The store has the same: " + String.join(", ", changes.keySet()) + "."
            : String.join("\n", drifted));
    return (drifted.isEmpty() ? ExitCode.OK : ExitCode.BLOCKED).value();
  }
}

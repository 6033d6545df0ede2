package dev.penstock.testkit.internal.kit;

import dev.penstock.runtime.Job;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.internal.run.CommandJob;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * What to launch, and how.
 *
 * @param ignoredColumns those that proofs do not compare
 * @param reset puts the test's own stand-ins back, before each trial of a proof
 */
public record Plan(
    LoadedDefinition definition,
    Job job,
    Consumer<RunRequest.Builder> request,
    Set<String> ignoredColumns,
    Runnable reset) {

  public Plan(LoadedDefinition definition, Job job) {
    this(definition, job, builder -> {}, Set.of(), () -> {});
  }

  public PipelineSpec spec() {
    return definition.spec();
  }

  public boolean isCommand() {
    return job instanceof CommandJob;
  }

  public Plan running(Job other) {
    return new Plan(definition, other, request, ignoredColumns, reset);
  }

  public Plan asking(Consumer<RunRequest.Builder> more) {
    return new Plan(definition, job, request.andThen(more), ignoredColumns, reset);
  }

  public Plan ignoring(List<String> columns) {
    Set<String> all = new HashSet<>(ignoredColumns);
    all.addAll(columns);
    return new Plan(definition, job, request, Set.copyOf(all), reset);
  }

  public Plan resetting(Runnable more) {
    Runnable both =
        () -> {
          reset.run();
          more.run();
        };
    return new Plan(definition, job, request, ignoredColumns, both);
  }
}

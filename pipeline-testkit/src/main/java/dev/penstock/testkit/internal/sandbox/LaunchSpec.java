package dev.penstock.testkit.internal.sandbox;

import dev.penstock.runtime.Job;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.internal.command.CommandJob;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A job, its definition and request, and the settings for its proofs.
 *
 * @param ignoredColumns the columns that proofs do not compare
 * @param reset puts the test's own stand-ins back, before each trial of a proof
 */
public record LaunchSpec(
    LoadedDefinition definition,
    Job job,
    Consumer<RunRequest.Builder> request,
    Set<String> ignoredColumns,
    Runnable reset) {

  public LaunchSpec(LoadedDefinition definition, Job job) {
    this(definition, job, builder -> {}, Set.of(), () -> {});
  }

  public PipelineSpec spec() {
    return definition.spec();
  }

  public boolean isCommand() {
    return job instanceof CommandJob;
  }

  public LaunchSpec withJob(Job other) {
    return new LaunchSpec(definition, other, request, ignoredColumns, reset);
  }

  public LaunchSpec withRequest(Consumer<RunRequest.Builder> more) {
    return new LaunchSpec(definition, job, request.andThen(more), ignoredColumns, reset);
  }

  public LaunchSpec withIgnoredColumns(List<String> columns) {
    Set<String> all = new HashSet<>(ignoredColumns);
    all.addAll(columns);
    return new LaunchSpec(definition, job, request, Set.copyOf(all), reset);
  }

  public LaunchSpec withReset(Runnable more) {
    Runnable both =
        () -> {
          reset.run();
          more.run();
        };
    return new LaunchSpec(definition, job, request, ignoredColumns, both);
  }
}

package dev.penstock.runtime.internal.worker;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.run.WorkerIdentity;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.EnvReferences;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.LocationSyntax;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;

/**
 * The machine that a job runs on: its home folder, its variables and its identity.
 *
 * @param storeFlags the flags that lead to the store's credentials, by the variables they replace
 */
public record WorkerSite(
    Path home,
    Map<String, String> environment,
    WorkerIdentity worker,
    Map<String, String> storeFlags) {
  public WorkerSite(Path home, Map<String, String> environment, WorkerIdentity worker) {
    this(home, environment, worker, Map.of());
  }

  /** Leaves out the environment, which holds secrets. */
  @Override
  public String toString() {
    return worker.name();
  }

  /** Resolves a local folder that a definition names, against the folder of that definition. */
  public Path localFolder(String what, String location, Path base) {
    String cannot = "Cannot use the location of " + what + ": ";
    if (location.isBlank() || location.startsWith("~")) {
      throw PipelineException.invalid(
          cannot + "it is empty or starts with ~. Write a path, or ${env:HOME}/folder.");
    }
    if (LocationSyntax.isUri(location)) {
      throw PipelineException.invalid(
          cannot + "it is a URI. Give a path on a local or mounted disk.");
    }
    try {
      Path folder = base.resolve(location).normalize();
      if (home.startsWith(folder)) {
        throw PipelineException.invalid(
            cannot + folder + " holds PIPELINE_HOME. Give it a folder of its own.");
      }
      return folder;
    } catch (InvalidPathException e) {
      throw IoErrors.badPath(e);
    }
  }

  /** The folder that holds a pipeline's dead letters on this machine. */
  public Path deadLetterFolder(PipelineSpec spec, Path base, EnvReferences references) {
    return spec.deadLetters()
        .flatMap(PipelineSpec.DeadLetters::location)
        .map(text -> localFolder("the dead letters", references.resolveOpenly(text), base))
        .orElseGet(() -> home.resolve("dead-letters").resolve(spec.pipelineId()));
  }
}

package dev.penstock.cli.internal.launch;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.EnvReferences;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The entrypoint of a definition, with its resolved class path.
 *
 * @param classpath entries that exist; one that ends in {@code *} stands for the jars of a folder
 */
record JobMainClass(String pipelineId, String name, List<Path> classpath) {
  /** Throws a {@link PipelineException} if a key or an entry is missing. */
  static JobMainClass of(LoadedDefinition definition) {
    PipelineSpec.ProgramSpec program = definition.spec().program();
    if (program.entrypoint().isEmpty() || program.classpath().isEmpty()) {
      throw PipelineException.invalid(
          "Cannot start %s: its definition needs either 'entrypoint' and 'classpath', or 'command'."
              .formatted(definition.pipelineId()));
    }
    return new JobMainClass(
        definition.pipelineId(),
        program.entrypoint().get(),
        program.classpath().stream().map(written -> entry(definition, written)).toList());
  }

  PipelineException cannotStart(String cause) {
    return PipelineException.invalid("Cannot start " + pipelineId + ": " + cause);
  }

  private static Path entry(LoadedDefinition definition, String written) {
    Path entry =
        definition.folder().resolve(EnvReferences.from(System.getenv()).resolveOpenly(written));
    if (!Files.exists(entry.endsWith("*") ? entry.resolveSibling("") : entry)) {
      throw PipelineException.invalid(
          "Cannot start %s: %s is on its classpath, and does not exist. Build the job first."
              .formatted(definition.pipelineId(), entry));
    }
    return entry;
  }
}

package dev.penstock.runtime.internal.spec;

import dev.penstock.runtime.definition.Definition;
import java.nio.file.Path;

/** A {@link Definition}: what is stored, and the folder on this machine that it was read from. */
public record LoadedDefinition(PipelineSpec spec, Path folder) implements Definition {
  @Override
  public String pipelineId() {
    return spec.pipelineId();
  }

  @Override
  public String owner() {
    return spec.owner();
  }
}

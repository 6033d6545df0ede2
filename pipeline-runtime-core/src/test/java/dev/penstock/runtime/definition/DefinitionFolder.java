package dev.penstock.runtime.definition;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A folder with one contract in it, in which tests write a definition. */
record DefinitionFolder(Path path) {
  static final String HEAD = "pipeline: orders\nowner: sales\n";

  DefinitionFolder {
    write(path.resolve("c.yaml"), "id: c\n".getBytes(UTF_8));
  }

  PipelineSpec load(String yaml) {
    return load(yaml.getBytes(UTF_8));
  }

  PipelineSpec load(byte[] bytes) {
    return spec(Definition.load(write(path.resolve("pipeline.yaml"), bytes)));
  }

  String refusal(String yaml) {
    return refusal(yaml.getBytes(UTF_8));
  }

  String refusal(byte[] bytes) {
    PipelineException thrown = catchThrowableOfType(PipelineException.class, () -> load(bytes));
    assertThat(thrown).as("the refusal").isNotNull().hasNoCause();
    assertThat(thrown.exitCode()).isEqualTo(ExitCode.INVALID);
    return thrown.getMessage().replace(path + path.getFileSystem().getSeparator(), "");
  }

  static PipelineSpec spec(Definition definition) {
    return ((LoadedDefinition) definition).spec();
  }

  private static Path write(Path file, byte[] bytes) {
    try {
      return Files.write(file, bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

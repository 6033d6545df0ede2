package dev.penstock.runtime.internal.logs;

import dev.penstock.runtime.internal.json.JsonCodec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Optional;

/**
 * The file through which a job's JVM tells its launcher which attempt it has claimed. The launcher
 * writes the pipeline's name on the first line, and the job adds its request as the second.
 */
public record LogRequestFile(Path path) implements AutoCloseable {
  public static final String VARIABLE = "PIPELINE_LOG_REQUEST_FILE";

  public static LogRequestFile create(String pipelineId) throws IOException {
    Path file = Files.createTempFile("pipeline-", ".request");
    file.toFile().deleteOnExit();
    return new LogRequestFile(Files.writeString(file, pipelineId + "\n"));
  }

  /** Finds the file of a launcher that waits for this pipeline, and not for an enclosing job. */
  static Optional<LogRequestFile> awaiting(String pipelineId, Map<String, String> environment) {
    return Optional.ofNullable(environment.get(VARIABLE))
        .map(name -> new LogRequestFile(Path.of(name)))
        .filter(file -> file.text().equals(pipelineId + "\n"));
  }

  void write(LogRequest request) throws IOException {
    Files.writeString(path, JsonCodec.write(request) + "\n", StandardOpenOption.APPEND);
  }

  /** Empty until the job has written its whole request. */
  public Optional<LogRequest> read() {
    String[] lines = text().split("\n", -1);
    return lines.length < 3
        ? Optional.empty()
        : Optional.of(JsonCodec.read(lines[1], LogRequest.class));
  }

  @Override
  public void close() {
    boolean unused = path.toFile().delete();
  }

  private String text() {
    try {
      return Files.readString(path);
    } catch (IOException e) {
      return "";
    }
  }
}

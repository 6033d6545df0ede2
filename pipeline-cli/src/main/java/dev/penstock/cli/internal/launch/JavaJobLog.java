package dev.penstock.cli.internal.launch;

import dev.penstock.runtime.internal.logs.LaunchLog;
import dev.penstock.runtime.internal.logs.LogRecorder;
import dev.penstock.runtime.internal.logs.LogRequest;
import dev.penstock.runtime.internal.logs.LogRequestFile;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.LogSpec;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.worker.WorkerSite;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The log of a job in its own JVM, which says only after its start which attempt it has claimed.
 */
record JavaJobLog(Optional<LogRequestFile> request, Optional<LogRecorder> recorder)
    implements AutoCloseable {
  private static final JavaJobLog NONE = new JavaJobLog(Optional.empty(), Optional.empty());

  /** Starts the log, and sets the variable by which the job's JVM finds it. */
  static JavaJobLog open(
      LoadedDefinition definition,
      WorkerSite site,
      Supplier<RuntimeStore> store,
      Map<String, String> jobVariables) {
    jobVariables.remove(LogRequestFile.VARIABLE);
    Optional<LogSpec> logs = LogSpec.of(definition.spec());
    if (logs.isEmpty()) {
      return NONE;
    }
    try {
      LogRequestFile request = LogRequestFile.create(definition.pipelineId());
      jobVariables.put(LogRequestFile.VARIABLE, request.path().toString());
      return new JavaJobLog(
          Optional.of(request),
          Optional.of(
              LogRecorder.start(logs.get(), request::read, site, definition.folder(), store)));
    } catch (IOException e) {
      System.err.println(
          "Cannot keep the job's log: " + IoErrors.describe(e) + ". The run is not affected.");
      return NONE;
    }
  }

  /**
   * Closes the log, and returns the line that points to it. That is empty if nothing was claimed.
   */
  String finish() {
    Optional<LogRequest> claimed = request.flatMap(LogRequestFile::read);
    close();
    return claimed.map(attempt -> LaunchLog.pointer(attempt.runId())).orElse("");
  }

  @Override
  public void close() {
    recorder.ifPresent(LogRecorder::close);
    request.ifPresent(LogRequestFile::close);
  }
}

package dev.penstock.runtime.internal.launch;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.governance.DefaultBackfillRequest;
import dev.penstock.runtime.internal.model.governance.StoredDeployment;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import dev.penstock.runtime.internal.request.DefaultRunRequest;
import dev.penstock.runtime.internal.text.EnvReferences;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.store.Deployments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides whether this machine may resolve the references in a stored run's parameters. It may if
 * they were deployed, or if a launch on this machine gave those very parameters.
 *
 * <p>Such a launch leaves an empty file in the home, named by a digest. The store cannot keep that
 * note, since anyone who may open a run could then write it.
 */
public final class TrustedParameters {
  private static final Logger LOG = LoggerFactory.getLogger(TrustedParameters.class);
  private static final int REVISIONS_SEARCHED = 1_000;

  private final Path notes;

  public TrustedParameters(Path home) {
    notes = home.resolve("trusted-parameters");
  }

  /** Notes the parameters of a backfill that was asked for on this machine. */
  public void remember(DefaultBackfillRequest backfill) {
    String pipelineId = backfill.definition().pipelineId();
    try {
      remember(pipelineId, backfill.terms().parameters());
    } catch (IOException e) {
      throw new PipelineException(
          ExitCode.RETRYABLE,
          "Cannot backfill %s: its parameters have references, which must be noted in %s, and %s. Set PIPELINE_HOME to a folder that can be written."
              .formatted(pipelineId, notes, IoErrors.describe(e)));
    }
  }

  /**
   * Notes the parameters of a local request, and refuses a stored run's unless they are trusted.
   */
  void admit(DefaultRunRequest request, Deployments deployments) {
    String pipelineId = request.definition().pipelineId();
    Map<String, String> parameters = request.ask().parameters();
    Optional<String> runId = request.ask().runId();
    if (runId.isPresent()) {
      requireTrusted(runId.get(), pipelineId, parameters, deployments);
      return;
    }
    try {
      remember(pipelineId, parameters);
    } catch (IOException e) {
      // This launch needs no note, and a container's home is often read-only.
      LOG.debug("Cannot note the parameters in {}: {}.", notes, IoErrors.describe(e));
    }
  }

  private void requireTrusted(
      String runId, String pipelineId, Map<String, String> parameters, Deployments deployments) {
    Optional<String> referring = EnvReferences.firstBeyond(parameters, Map.of());
    if (referring.isEmpty() || Files.exists(note(pipelineId, parameters))) {
      return;
    }
    // A run keeps its parameters when the pipeline is deployed again, so older revisions count.
    for (int revisions : List.of(1, REVISIONS_SEARCHED)) {
      if (StoreRetry.briefly(() -> deployments.history(pipelineId, revisions)).stream()
          .map(revision -> ((StoredDeployment) revision).spec().schedule().parameters())
          .anyMatch(scheduled -> EnvReferences.firstBeyond(parameters, scheduled).isEmpty())) {
        return;
      }
    }
    throw PipelineException.invalid(
        "Cannot launch run %s of %s: its parameters, such as '%s', refer to variables, and come neither from a deployed definition nor from a launch on this machine. If you trust them, launch or backfill it here with the same parameters; otherwise cancel it."
            .formatted(runId, pipelineId, referring.get()));
  }

  private void remember(String pipelineId, Map<String, String> parameters) throws IOException {
    if (EnvReferences.firstBeyond(parameters, Map.of()).isPresent()) {
      Files.createDirectories(notes);
      Files.write(note(pipelineId, parameters), new byte[0]);
    }
  }

  /** The digest covers all parameters, since any of them may say where a job sends the secret. */
  private Path note(String pipelineId, Map<String, String> parameters) {
    return notes.resolve(
        UniqueIds.digest(JsonCodec.write(List.of(pipelineId, new TreeMap<>(parameters)))));
  }
}

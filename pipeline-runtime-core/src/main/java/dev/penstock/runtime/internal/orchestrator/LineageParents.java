package dev.penstock.runtime.internal.orchestrator;

import static dev.penstock.runtime.internal.orchestrator.ForeignJson.text;

import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.model.context.LaunchOrigin.ParentRun;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SecretRedactor;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads and passes on the parent OpenLineage run through variables. A malformed one is left out
 * with a warning, since lineage is no reason to stop a run.
 */
public final class LineageParents {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);
  private static final String CONTEXT = "OPENLINEAGE_CONTEXT";
  private static final String PARENT_ID = "OPENLINEAGE_PARENT_ID";
  private static final String ROOT_ID = "OPENLINEAGE_ROOT_PARENT_ID";
  private static final int MAX_NAME = 1_000;

  /** A namespace is often a URI, so the slashes that count are the last two. */
  private static final Pattern ID = Pattern.compile("(.+)/([^/]+)/([^/]+)");

  private static final Pattern UUID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private LineageParents() {}

  public static Optional<ParentRun> from(Map<String, String> environment) {
    return variable(environment, CONTEXT)
        .or(() -> variable(environment, PARENT_ID).map(parent -> withRoot(parent, environment)));
  }

  /** Reads {@code namespace/job/runId} or the JSON form, from what messages call {@code source}. */
  public static Optional<ParentRun> read(String source, String written) {
    String text = written.strip();
    try {
      return Optional.of(text.startsWith("{") ? fromJson(ForeignJson.object(text)) : fromId(text));
    } catch (IOException e) {
      LOG.warn("Cannot use the parent run in {}: {}. It is left out.", source, e.getMessage());
      return Optional.empty();
    }
  }

  /** Makes {@code run} the parent of whatever is started with these variables. */
  public static void passOn(ParentRun run, Map<String, String> environment) {
    ParentRun root = run.root().orElse(run);
    environment.put(PARENT_ID, id(run));
    environment.put(ROOT_ID, id(root));
    environment.put(
        CONTEXT,
        JsonCodec.write(new JsonObject().with("parent", json(run).with("root", json(root)))));
  }

  public static String id(ParentRun run) {
    return run.namespace() + "/" + run.job() + "/" + run.runId();
  }

  private static Optional<ParentRun> variable(Map<String, String> environment, String name) {
    return Optional.ofNullable(environment.get(name))
        .filter(text -> !text.isBlank())
        .flatMap(text -> read(name, text));
  }

  private static ParentRun withRoot(ParentRun parent, Map<String, String> environment) {
    Optional<ParentRun> root = parent.root().or(() -> variable(environment, ROOT_ID));
    return new ParentRun(parent.namespace(), parent.job(), parent.runId(), root);
  }

  private static ParentRun fromId(String id) throws IOException {
    Matcher parts = ID.matcher(SafeText.shorten(id, 3 * MAX_NAME));
    if (!parts.matches()) {
      throw new IOException("it is not namespace/job/runId");
    }
    return checked(parts.group(1), parts.group(2), parts.group(3), Optional.empty());
  }

  private static ParentRun fromJson(JsonNode context) throws IOException {
    if (!context.hasNonNull("parent")) {
      throw new IOException("it has no field 'parent'");
    }
    JsonNode parent = context.path("parent");
    JsonNode root = parent.path("root");
    Optional<ParentRun> above =
        root.isEmpty() ? Optional.empty() : Optional.of(fromFacet(root, Optional.empty()));
    return fromFacet(parent, above);
  }

  private static ParentRun fromFacet(JsonNode facet, Optional<ParentRun> root) throws IOException {
    return checked(
        text(facet.at("/job/namespace")).orElse(""),
        text(facet.at("/job/name")).orElse(""),
        facet.at("/run/runId").asText(),
        root);
  }

  private static ParentRun checked(
      String namespace, String job, String runId, Optional<ParentRun> root) throws IOException {
    if (!UUID.matcher(runId).matches()) {
      throw new IOException("its run id is not a UUID");
    }
    if (!isName(namespace) || !isName(job)) {
      throw new IOException(
          "its namespace and job must each be one line of 1 to %s characters, with no credential"
              .formatted(MAX_NAME));
    }
    return new ParentRun(namespace, job, runId.toLowerCase(Locale.ROOT), root);
  }

  private static boolean isName(String text) {
    return !text.isBlank()
        && text.length() <= MAX_NAME
        && text.equals(SafeText.line(text))
        && !SecretRedactor.holdsCredential(text);
  }

  private static JsonObject json(ParentRun run) {
    return new JsonObject()
        .with("run", new JsonObject().with("runId", run.runId()))
        .with("job", new JsonObject().with("namespace", run.namespace()).with("name", run.job()));
  }
}

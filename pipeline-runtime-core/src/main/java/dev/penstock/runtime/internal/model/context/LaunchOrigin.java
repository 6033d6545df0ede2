package dev.penstock.runtime.internal.model.context;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SecretRedactor;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Who launched an attempt. None of it is part of a run's key.
 *
 * @param sources where each field of the request came from, by the field's name
 */
public record LaunchOrigin(
    Optional<ExternalLauncher> launcher, Optional<ParentRun> parent, Map<String, String> sources) {
  public static final String AIRFLOW = "airflow";
  public static final String DAGSTER = "dagster";
  public static final LaunchOrigin NONE =
      new LaunchOrigin(Optional.empty(), Optional.empty(), Map.of());

  public LaunchOrigin {
    sources = Collections.unmodifiableMap(new TreeMap<>(sources));
  }

  /**
   * An orchestrator, and its own names for what it launched. They only label an attempt, so one
   * that is unfit to store is cleaned rather than refused.
   *
   * @param job empty text if it has none
   */
  public record ExternalLauncher(
      String system, String job, String runId, Optional<Integer> tryNumber) {
    private static final Pattern FORM = Pattern.compile("([\\w.-]+)/([^/]*)/(.+?)(?:#(\\d{1,9}))?");

    public ExternalLauncher {
      system = clean(system);
      job = clean(job);
      runId = clean(runId);
    }

    /** Reads {@code SYSTEM/JOB/RUN}, with an optional {@code #TRY}. */
    public static ExternalLauncher parse(String text) {
      Matcher parts = FORM.matcher(text.strip());
      if (!parts.matches()) {
        throw PipelineException.invalid(
            "Cannot use the launcher %s: write it as SYSTEM/JOB/RUN, or SYSTEM/JOB/RUN#TRY."
                .formatted(SafeText.quote(text)));
      }
      Optional<Integer> tryNumber = Optional.ofNullable(parts.group(4)).map(Integer::valueOf);
      return new ExternalLauncher(parts.group(1), parts.group(2), parts.group(3), tryNumber);
    }

    /** Such as "airflow sales.orders, run manual__1, try 2". */
    public String describe() {
      return (system + " " + job).strip()
          + (", run " + runId)
          + tryNumber.map(number -> ", try " + number).orElse("");
    }

    private static String clean(String name) {
      return SafeText.line(SafeText.shorten(SecretRedactor.PATTERNS.apply(name), 500));
    }
  }

  /** An OpenLineage run; its id is a UUID. */
  public record ParentRun(String namespace, String job, String runId, Optional<ParentRun> root) {}
}

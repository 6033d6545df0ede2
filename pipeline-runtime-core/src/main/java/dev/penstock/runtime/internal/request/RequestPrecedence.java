package dev.penstock.runtime.internal.request;

import static dev.penstock.runtime.internal.request.FieldSources.ARGUMENT;
import static dev.penstock.runtime.internal.request.FieldSources.FILE;
import static dev.penstock.runtime.internal.request.FieldSources.INTERVAL;
import static dev.penstock.runtime.internal.request.FieldSources.LAUNCHER;
import static dev.penstock.runtime.internal.request.FieldSources.PARENT;
import static dev.penstock.runtime.internal.request.FieldSources.VARIABLE;
import static java.util.stream.Collectors.toSet;

import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.context.DefaultRunContext;
import dev.penstock.runtime.internal.model.context.IntervalAdvice;
import dev.penstock.runtime.internal.model.context.LaunchOrigin;
import dev.penstock.runtime.internal.orchestrator.AirflowVariables;
import dev.penstock.runtime.internal.orchestrator.DagsterContext;
import dev.penstock.runtime.internal.orchestrator.LineageParents;
import dev.penstock.runtime.internal.spec.ScheduleSpec;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SecretRedactor;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import dev.penstock.runtime.internal.time.TimeParser;
import dev.penstock.runtime.internal.worker.JobArguments;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Takes each field of a request from the first source that has it: flags, the context file, our
 * variables, Dagster, and then Airflow.
 */
final class RequestPrecedence {
  private static final String PARAMETER_PREFIX = "PIPELINE_PARAM_";

  private final JobArguments arguments;
  private final DefaultRunContext fromFile;
  private final Optional<DagsterContext> dagster;
  private final FieldSources sources = new FieldSources();

  RequestPrecedence(JobArguments arguments, DefaultRunContext fromFile) {
    this.arguments = arguments;
    this.fromFile = fromFile;
    dagster = DagsterContext.from(arguments.environment());
  }

  Optional<Interval> interval(PartitionTimeline timeline, ScheduleSpec schedule) {
    Optional<Interval> given =
        interval(arguments.flag("date"), arguments.flag("from"), arguments.flag("to"), timeline);
    Optional<Interval> fired =
        arguments
            .flag("scheduled-at")
            .map(
                text ->
                    text.equalsIgnoreCase("now")
                        ? Instant.now()
                        : TimeParser.instant(text, timeline.zone()))
            .map(time -> schedule.covered(timeline, time));
    if (given.isPresent() && fired.isPresent()) {
      throw PipelineException.invalid(
          "Cannot tell which time to cover: give scheduled-at, or a date or an interval, but not both.");
    }
    Optional<Interval> flagged = given.or(() -> fired);
    return sources
        .take(INTERVAL, ARGUMENT, flagged)
        .or(() -> sources.take(INTERVAL, FILE, fromFile.covers()))
        .or(() -> sources.take(INTERVAL, VARIABLE, intervalFromVariables(timeline)))
        .or(() -> fromDagster(INTERVAL, step -> step.interval(timeline.zone())));
  }

  Map<String, String> parameters(ScheduleSpec schedule) {
    Map<String, String> merged = new TreeMap<>();
    addNew(merged, arguments.parameters(), ARGUMENT);
    addNew(merged, fromFile.writtenParameters(), FILE);
    addNew(merged, parametersFromVariables(), VARIABLE);
    dagster.ifPresent(step -> addNew(merged, step.parameters(), LaunchOrigin.DAGSTER));
    if (arguments.flag("scheduled-at").isPresent()) {
      addNew(merged, schedule.parameters(), "schedule");
    }
    return merged;
  }

  /** The launcher and the parent, with the sources of all that has been taken so far. */
  LaunchOrigin origin() {
    Map<String, String> environment = arguments.environment();
    Optional<LaunchOrigin.ExternalLauncher> launcher =
        launcher(ARGUMENT, arguments.flag("launcher"))
            .or(() -> sources.take(LAUNCHER, FILE, fromFile.origin().launcher()))
            .or(() -> launcher(VARIABLE, arguments.variable("LAUNCHER")))
            .or(() -> fromDagster(LAUNCHER, step -> Optional.of(step.launcher())))
            .or(
                () ->
                    sources.take(
                        LAUNCHER, LaunchOrigin.AIRFLOW, AirflowVariables.launcher(environment)));
    Optional<LaunchOrigin.ParentRun> flagged =
        arguments
            .flag("lineage-parent")
            .flatMap(text -> LineageParents.read("the flag lineage-parent", text));
    Optional<LaunchOrigin.ParentRun> parent =
        sources
            .take(PARENT, ARGUMENT, flagged)
            .or(() -> sources.take(PARENT, VARIABLE, LineageParents.from(environment)));
    Optional<String> unused = sources.take(FieldSources.KEY, ARGUMENT, arguments.flag("key"));
    return sources.origin(launcher, parent);
  }

  private Optional<LaunchOrigin.ExternalLauncher> launcher(String source, Optional<String> text) {
    return sources.take(LAUNCHER, source, text.map(LaunchOrigin.ExternalLauncher::parse));
  }

  private <T> Optional<T> fromDagster(String field, Function<DagsterContext, Optional<T>> value) {
    return sources.take(field, LaunchOrigin.DAGSTER, dagster.flatMap(value));
  }

  private void addNew(Map<String, String> merged, Map<String, String> more, String source) {
    Set<String> taken = merged.keySet().stream().map(NameRules::asVariable).collect(toSet());
    more.forEach(
        (name, value) -> {
          if (!taken.contains(NameRules.asVariable(name))) {
            merged.put(name, value);
            sources.parameter(name, source);
          }
        });
  }

  private Map<String, String> parametersFromVariables() {
    Map<String, String> parameters = new TreeMap<>();
    arguments
        .environment()
        .forEach(
            (variable, value) -> {
              if (variable.startsWith(PARAMETER_PREFIX)) {
                String name = variable.substring(PARAMETER_PREFIX.length());
                // A secret is stored as a reference to the variable that already holds it.
                boolean secret = SecretRedactor.holdsCredential(name + "=" + value);
                parameters.put(
                    name.toLowerCase(Locale.ROOT), secret ? "${env:" + variable + "}" : value);
              }
            });
    return parameters;
  }

  private Optional<Interval> intervalFromVariables(PartitionTimeline timeline) {
    Optional<String> start = arguments.variable("INTERVAL_START");
    Optional<String> end = arguments.variable("INTERVAL_END");
    // A wrapped command is given all three, and the date is then just the interval's first day.
    Optional<String> date = arguments.variable("DATE").filter(unused -> start.isEmpty());
    return interval(date, start, end, timeline);
  }

  private static Optional<Interval> interval(
      Optional<String> date,
      Optional<String> from,
      Optional<String> to,
      PartitionTimeline timeline) {
    if (date.isPresent() && (from.isPresent() || to.isPresent())) {
      throw PipelineException.invalid(
          "Cannot tell which time to cover: give a date, or a start and an end, but not both.");
    }
    if (from.isPresent() != to.isPresent()) {
      throw PipelineException.invalid(
          "Cannot tell which time to cover: an interval needs both a start (from) and an end (to).");
    }
    if (from.isPresent()) {
      ZoneId zone = timeline.zone();
      return Optional.of(
          IntervalAdvice.templated(
              TimeParser.instant(from.get(), zone), TimeParser.instant(to.orElseThrow(), zone)));
    }
    return date.map(TimeParser::date).map(timeline::covering);
  }
}

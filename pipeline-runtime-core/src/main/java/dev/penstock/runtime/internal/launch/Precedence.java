package dev.penstock.runtime.internal.launch;

import static dev.penstock.runtime.internal.launch.Sources.ARGUMENT;
import static dev.penstock.runtime.internal.launch.Sources.FILE;
import static dev.penstock.runtime.internal.launch.Sources.INTERVAL;
import static dev.penstock.runtime.internal.launch.Sources.LAUNCHER;
import static dev.penstock.runtime.internal.launch.Sources.PARENT;
import static dev.penstock.runtime.internal.launch.Sources.VARIABLE;
import static java.util.stream.Collectors.toSet;

import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.handoff.Airflow;
import dev.penstock.runtime.internal.handoff.DagsterContext;
import dev.penstock.runtime.internal.handoff.LineageParents;
import dev.penstock.runtime.internal.model.Context;
import dev.penstock.runtime.internal.model.Names;
import dev.penstock.runtime.internal.model.Origin;
import dev.penstock.runtime.internal.model.Timeline;
import dev.penstock.runtime.internal.spec.Schedule;
import dev.penstock.runtime.internal.text.Redactor;
import dev.penstock.runtime.internal.text.Times;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Takes each field of a request from the first that has it: flags, the context file, our variables,
 * Dagster, Airflow.
 */
final class Precedence {
  private static final String PARAMETER_PREFIX = "PIPELINE_PARAM_";

  private final Arguments arguments;
  private final Context filed;
  private final Optional<DagsterContext> dagster;
  private final Sources sources = new Sources();

  Precedence(Arguments arguments, Context filed) {
    this.arguments = arguments;
    this.filed = filed;
    dagster = DagsterContext.from(arguments.environment());
  }

  Optional<Interval> interval(Timeline timeline, Schedule schedule) {
    Optional<Interval> given =
        interval(arguments.flag("date"), arguments.flag("from"), arguments.flag("to"), timeline);
    Optional<Interval> fired =
        arguments
            .flag("scheduled-at")
            .map(
                text ->
                    text.equalsIgnoreCase("now")
                        ? Instant.now()
                        : Times.instant(text, timeline.zone()))
            .map(time -> schedule.covered(timeline, time));
    if (given.isPresent() && fired.isPresent()) {
      throw PipelineException.invalid(
          "Cannot tell which time to cover: give scheduled-at, or a date or an interval, but not both.");
    }
    Optional<Interval> flagged = given.or(() -> fired);
    return sources
        .take(INTERVAL, ARGUMENT, flagged)
        .or(() -> sources.take(INTERVAL, FILE, filed.covers()))
        .or(() -> sources.take(INTERVAL, VARIABLE, intervalFromVariables(timeline)))
        .or(
            () ->
                sources.take(
                    INTERVAL,
                    DagsterContext.SYSTEM,
                    dagster.flatMap(step -> step.interval(timeline.zone()))));
  }

  Map<String, String> parameters(Schedule schedule) {
    Map<String, String> merged = new TreeMap<>();
    addNew(merged, arguments.parameters(), ARGUMENT);
    addNew(merged, filed.writtenParameters(), FILE);
    addNew(merged, parametersFromVariables(), VARIABLE);
    dagster.ifPresent(step -> addNew(merged, step.parameters(), DagsterContext.SYSTEM));
    if (arguments.flag("scheduled-at").isPresent()) {
      addNew(merged, schedule.parameters(), "schedule");
    }
    return merged;
  }

  /** The launcher and the parent, with the sources of all that has been taken so far. */
  Origin origin() {
    Map<String, String> environment = arguments.environment();
    Optional<Origin.Launcher> launcher =
        sources
            .take(LAUNCHER, ARGUMENT, arguments.flag("launcher").map(Origin.Launcher::parse))
            .or(() -> sources.take(LAUNCHER, FILE, filed.origin().launcher()))
            .or(
                () ->
                    sources.take(
                        LAUNCHER,
                        VARIABLE,
                        arguments.variable("LAUNCHER").map(Origin.Launcher::parse)))
            .or(
                () ->
                    sources.take(
                        LAUNCHER, DagsterContext.SYSTEM, dagster.map(DagsterContext::launcher)))
            .or(() -> sources.take(LAUNCHER, Airflow.SYSTEM, Airflow.launcher(environment)));
    Optional<Origin.Parent> flagged =
        arguments
            .flag("lineage-parent")
            .flatMap(text -> LineageParents.read("the flag lineage-parent", text));
    Optional<Origin.Parent> parent =
        sources
            .take(PARENT, ARGUMENT, flagged)
            .or(() -> sources.take(PARENT, VARIABLE, LineageParents.from(environment)));
    Optional<String> unused = sources.take(Sources.KEY, ARGUMENT, arguments.flag("key"));
    return sources.origin(launcher, parent);
  }

  private void addNew(Map<String, String> merged, Map<String, String> more, String source) {
    Set<String> taken = merged.keySet().stream().map(Names::asVariable).collect(toSet());
    more.forEach(
        (name, value) -> {
          if (!taken.contains(Names.asVariable(name))) {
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
                // A secret that is in a variable already can stay there.
                boolean secret = Redactor.holdsCredential(name + "=" + value);
                parameters.put(
                    name.toLowerCase(Locale.ROOT), secret ? "${env:" + variable + "}" : value);
              }
            });
    return parameters;
  }

  private Optional<Interval> intervalFromVariables(Timeline timeline) {
    Optional<String> start = arguments.variable("INTERVAL_START");
    Optional<String> end = arguments.variable("INTERVAL_END");
    // A wrapped command is given all three, and the date is then just the interval's first day.
    Optional<String> date = arguments.variable("DATE").filter(unused -> start.isEmpty());
    return interval(date, start, end, timeline);
  }

  private static Optional<Interval> interval(
      Optional<String> date, Optional<String> from, Optional<String> to, Timeline timeline) {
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
          Airflow.templated(
              Times.instant(from.get(), zone), Times.instant(to.orElseThrow(), zone)));
    }
    return date.map(Times::date).map(timeline::covering);
  }
}

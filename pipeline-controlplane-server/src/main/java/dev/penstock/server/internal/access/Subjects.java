package dev.penstock.server.internal.access;

import dev.penstock.controlplane.internal.Subject;
import dev.penstock.controlplane.internal.calls.Call;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.model.ArrivedData;
import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.protocol.Dispatch;
import dev.penstock.runtime.internal.protocol.Launch;
import dev.penstock.runtime.internal.protocol.Takeover;
import dev.penstock.runtime.internal.protocol.Upkeep;
import dev.penstock.runtime.internal.protocol.Workers;
import dev.penstock.runtime.store.BackfillRequest;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds what a call is about, by the names and types of its arguments. A call that names nothing
 * works on a list or a queue, which the store narrows to the caller's scope.
 */
final class Subjects {
  private Subjects() {}

  static List<Subject> of(Call call, Map<String, Object> arguments) {
    if (Permissions.ON_ANY_ASSET.contains(call.name())) {
      return List.of();
    }
    return arguments.entrySet().stream()
        .flatMap(argument -> in(call, argument.getKey(), argument.getValue()))
        .distinct()
        .toList();
  }

  private static Stream<Subject> in(Call call, String name, Object value) {
    if (value instanceof Optional<?> optional) {
      return optional.stream().flatMap(each -> in(call, name, each));
    }
    if (value instanceof Collection<?> several) {
      return several.stream().flatMap(each -> in(call, name, each));
    }
    if (value instanceof String id) {
      return kind(call, name).map(kind -> new Subject(kind, id)).stream();
    }
    if (value instanceof Workers.Lease lease) {
      return one(Subject.Kind.RUN, lease.runId());
    }
    if (value instanceof Launch launch) {
      return Stream.concat(
          one(Subject.Kind.PIPELINE, launch.definition().pipelineId()),
          in(call, "runId", launch.ask().runId()));
    }
    if (value instanceof Definition definition) {
      return one(Subject.Kind.PIPELINE, definition.pipelineId());
    }
    if (value instanceof BackfillRequest request) {
      return in(call, name, request.definition());
    }
    if (value instanceof Dispatch.Queue queue) {
      return Stream.concat(
          queue.backfillId().stream().map(id -> new Subject(Subject.Kind.BACKFILL, id)),
          in(call, "pipelineId", queue.pipelines()));
    }
    return asset(value).map(asset -> new Subject(Subject.Kind.ASSET, asset)).stream();
  }

  private static Optional<Subject.Kind> kind(Call call, String name) {
    return switch (name) {
      case "runId", "subject" -> Optional.of(Subject.Kind.RUN);
      case "pipelineId" -> Optional.of(Subject.Kind.PIPELINE);
      case "asset" -> Optional.of(Subject.Kind.ASSET);
      case "id" ->
          Optional.of(
              call.name().startsWith("backfills.") ? Subject.Kind.BACKFILL : Subject.Kind.APPROVAL);
      default -> Optional.empty();
    };
  }

  private static Optional<String> asset(Object value) {
    if (value instanceof Slot slot) {
      return Optional.of(slot.asset());
    }
    if (value instanceof Upkeep.Dead dead) {
      return Optional.of(dead.slot().asset());
    }
    if (value instanceof Takeover takeover) {
      return Optional.of(takeover.layout().asset());
    }
    return value instanceof ArrivedData data ? Optional.of(data.asset()) : Optional.empty();
  }

  private static Stream<Subject> one(Subject.Kind kind, String id) {
    return Stream.of(new Subject(kind, id));
  }
}

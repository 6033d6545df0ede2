package dev.penstock.server.internal.access;

import dev.penstock.controlplane.internal.calls.StoreCall;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.model.asset.DefaultArrival;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.DispatchStore;
import dev.penstock.runtime.internal.protocol.LaunchCommand;
import dev.penstock.runtime.internal.protocol.MarkerTakeover;
import dev.penstock.runtime.internal.protocol.PublicationStore;
import dev.penstock.runtime.spi.sink.AssetSlot;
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
final class CallSubjectFinder {
  private CallSubjectFinder() {}

  static List<CallSubject> of(StoreCall call, Map<String, Object> arguments) {
    if (PermissionTable.ON_ANY_ASSET.contains(call.name())) {
      return List.of();
    }
    return arguments.entrySet().stream()
        .flatMap(argument -> in(call, argument.getKey(), argument.getValue()))
        .distinct()
        .toList();
  }

  private static Stream<CallSubject> in(StoreCall call, String name, Object value) {
    if (value instanceof Optional<?> optional) {
      return optional.stream().flatMap(each -> in(call, name, each));
    }
    if (value instanceof Collection<?> several) {
      return several.stream().flatMap(each -> in(call, name, each));
    }
    if (value instanceof String id) {
      return kind(call, name).map(kind -> new CallSubject(kind, id)).stream();
    }
    if (value instanceof AttemptStore.AttemptLease lease) {
      return one(CallSubject.Kind.RUN, lease.runId());
    }
    if (value instanceof LaunchCommand launch) {
      return Stream.concat(
          one(CallSubject.Kind.PIPELINE, launch.definition().pipelineId()),
          in(call, "runId", launch.ask().runId()));
    }
    if (value instanceof Definition definition) {
      return one(CallSubject.Kind.PIPELINE, definition.pipelineId());
    }
    if (value instanceof BackfillRequest request) {
      return in(call, name, request.definition());
    }
    if (value instanceof DispatchStore.RunQueue queue) {
      return Stream.concat(
          queue.backfillId().stream().map(id -> new CallSubject(CallSubject.Kind.BACKFILL, id)),
          in(call, "pipelineId", queue.pipelines()));
    }
    return asset(value).map(asset -> new CallSubject(CallSubject.Kind.ASSET, asset)).stream();
  }

  private static Optional<CallSubject.Kind> kind(StoreCall call, String name) {
    return switch (name) {
      case "runId", "subject" -> Optional.of(CallSubject.Kind.RUN);
      case "pipelineId" -> Optional.of(CallSubject.Kind.PIPELINE);
      case "backfillId" -> Optional.of(CallSubject.Kind.BACKFILL);
      case "asset" -> Optional.of(CallSubject.Kind.ASSET);
      case "id" ->
          Optional.of(
              call.name().startsWith("backfills.")
                  ? CallSubject.Kind.BACKFILL
                  : CallSubject.Kind.APPROVAL);
      default -> Optional.empty();
    };
  }

  private static Optional<String> asset(Object value) {
    if (value instanceof AssetSlot slot) {
      return Optional.of(slot.asset());
    }
    if (value instanceof PublicationStore.RetiredVersion dead) {
      return Optional.of(dead.slot().asset());
    }
    if (value instanceof MarkerTakeover takeover) {
      return Optional.of(takeover.layout().asset());
    }
    return value instanceof DefaultArrival data ? Optional.of(data.asset()) : Optional.empty();
  }

  private static Stream<CallSubject> one(CallSubject.Kind kind, String id) {
    return Stream.of(new CallSubject(kind, id));
  }
}

package dev.penstock.runtime.internal.events;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.plugin.ServiceLookup;
import dev.penstock.runtime.spi.RunEvent;
import java.util.EnumSet;
import java.util.ServiceLoader;
import java.util.Set;

/** Turns run events into OpenLineage; found with {@link ServiceLoader}, once it is configured. */
public interface LineageProvider {
  /** One for the store, so that mending a backend's address loses nothing. */
  String QUEUE = "openlineage";

  /** The events that start or end an attempt or a run. */
  Set<RunEvent.Type> TYPES =
      Set.copyOf(
          EnumSet.complementOf(
              EnumSet.of(
                  RunEvent.Type.OPENED,
                  RunEvent.Type.REDEFINED,
                  RunEvent.Type.WAITING,
                  RunEvent.Type.APPROVED,
                  RunEvent.Type.REJECTED,
                  RunEvent.Type.PUBLISHING)));

  /**
   * The one on the classpath.
   *
   * @throws PipelineException if there is none
   */
  static LineageProvider find() {
    return ServiceLookup.load(LineageProvider.class).stream()
        .findFirst()
        .orElseThrow(() -> ServiceLookup.missing("send lineage", "pipeline-lineage-client"));
  }

  /** Does no work until its first event, which it refuses if the settings are wrong. */
  ConnectedSubscriber subscriber(LineageConfig config);
}

package dev.penstock.runtime.internal.events;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.plugin.ServiceLookup;
import dev.penstock.runtime.spi.RunEvent;
import java.util.EnumSet;
import java.util.ServiceLoader;
import java.util.Set;

/** Turns run events into OpenLineage; found with {@link ServiceLoader}, once it is configured. */
public interface LineageProvider {
  /** The store has one lineage queue, so that no event is lost when a backend's address changes. */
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
   * The provider on the classpath.
   *
   * @throws PipelineException if there is none
   */
  static LineageProvider find() {
    return ServiceLookup.require(LineageProvider.class, "send lineage", "pipeline-lineage-client");
  }

  /** Makes a subscriber. It does no work until its first event, and then reports wrong settings. */
  ConnectedSubscriber subscriber(LineageConfig config);
}

package dev.penstock.lineage.internal.send;

import dev.penstock.internal.shaded.openlineage.client.OpenLineage;
import dev.penstock.lineage.Lineage;
import dev.penstock.runtime.PipelineException;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends to several transports in order.
 *
 * @param oneIsEnough whether an event that only some of them took counts as delivered
 */
record CompositeSender(List<EventSender> parts, boolean oneIsEnough) implements EventSender {
  private static final Logger LOG = LoggerFactory.getLogger(Lineage.class);

  @Override
  public void send(OpenLineage.RunEvent event) {
    List<PipelineException> failures = new ArrayList<>();
    for (EventSender part : parts) {
      try {
        part.send(event);
      } catch (PipelineException e) {
        failures.add(e);
        if (!oneIsEnough || failures.size() == parts.size()) {
          throw e;
        }
      }
    }
    failures.forEach(
        e -> LOG.warn("{} With continueOnFailure, it is not sent again.", e.getMessage()));
  }

  @Override
  public void close() {
    parts.forEach(EventSender::close);
  }
}

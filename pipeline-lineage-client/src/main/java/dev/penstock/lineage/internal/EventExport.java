package dev.penstock.lineage.internal;

import dev.penstock.runtime.internal.events.LineageConfig;
import dev.penstock.runtime.internal.events.LineageProvider;
import dev.penstock.runtime.internal.protocol.EventOutbox;
import dev.penstock.runtime.internal.protocol.StoredEvent;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Rebuilds events from a store's records, without touching the delivery queue. */
public final class EventExport {
  private static final int PAGE = 100;

  private EventExport() {}

  /** Gives each event as a line of JSON, oldest first. */
  public static void export(
      EventOutbox outbox, Optional<String> runId, LineageConfig config, Consumer<String> out) {
    EventMapper events = new EventMapper(config.disabledFacets());
    long after = 0;
    List<StoredEvent> page;
    do {
      page = outbox.history(runId, LineageProvider.TYPES, after, PAGE);
      for (StoredEvent event : page) {
        StoredEventReader.of(event)
            .forEach(lineage -> out.accept(EventMapper.json(events.of(lineage))));
        after = event.id();
      }
    } while (page.size() == PAGE);
  }
}

package dev.penstock.lineage.internal;

import dev.penstock.lineage.internal.send.ConfiguredSender;
import dev.penstock.runtime.internal.events.ConnectedSubscriber;
import dev.penstock.runtime.internal.events.LineageConfig;
import dev.penstock.runtime.internal.events.LineageProvider;
import dev.penstock.runtime.internal.protocol.StoredEvent;
import dev.penstock.runtime.spi.RunEvent;

/** Sends a store's events. The OpenLineage client is loaded only when the first is sent. */
public final class OutboxLineage implements LineageProvider {

  @Override
  public ConnectedSubscriber subscriber(LineageConfig config) {
    ConfiguredSender backend = new ConfiguredSender(config);
    return new ConnectedSubscriber() {
      @Override
      public String name() {
        return QUEUE;
      }

      @Override
      public void accept(RunEvent event) {
        EventMapper events = new EventMapper(config.disabledFacets());
        for (LineageEvent lineage : StoredEventReader.of((StoredEvent) event)) {
          backend.send(events.of(lineage));
        }
      }

      @Override
      public void disconnect() {
        backend.close();
      }
    };
  }
}

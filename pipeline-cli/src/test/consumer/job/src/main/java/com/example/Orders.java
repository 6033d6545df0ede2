package com.example;

import dev.penstock.boundary.Boundary;
import dev.penstock.runtime.Pipeline;
import dev.penstock.runtime.Run;
import io.micrometer.core.instrument.Metrics;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import org.jdbi.v3.core.Jdbi;

/** A company's job, which meets each library that it shares with Penstock. */
public final class Orders {
  private static final Jdbi SHOP = Jdbi.create("jdbc:sqlite::memory:");

  private Orders() {}

  public static void main(String[] args) {
    SimpleMeterRegistry meters = new SimpleMeterRegistry();
    Metrics.addRegistry(meters);
    Pipeline.main(args, Orders::work);
    meters.forEachMeter(meter -> System.err.println("meter " + meter.getId().getName()));
  }

  private static void work(Run run) throws IOException {
    Boundary shop = Boundary.of("shop").in(run);
    try {
      shop.read(() -> SHOP.withHandle(handle -> handle.execute("SELECT ?, ?", "CANARY")));
    } catch (RuntimeException e) {
      System.err.println("refused " + e.getMessage());
    }
    int id = shop.read(() -> SHOP.withHandle(h -> h.select("SELECT 7").mapTo(int.class).one()));
    Files.writeString(run.output("gold.orders").directory().resolve("ids.csv"), "id\n" + id + "\n");
  }
}

package dev.penstock.testkit.kit;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.boundary.Boundary;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Output;
import dev.penstock.testkit.PipelineKit;
import dev.penstock.testkit.TestJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Small jobs, which publish gold.orders by the day. */
final class Jobs {
  static final String ORDERS = "gold.orders";
  static final Boundary CRM = Boundary.of("crm");

  private Jobs() {}

  static Definition.Builder definition() {
    return Definition.builder("orders", "sales").output(Output.of(ORDERS).partitionKey("day"));
  }

  static TestJob of(PipelineKit kit, Job job) {
    return kit.job(definition().build(), job).on("2026-07-03");
  }

  /** Publishes one value. */
  static TestJob writing(PipelineKit kit, Value value) {
    return of(kit, run -> write(run, value.of(run)));
  }

  /** Does something, and then publishes a constant. */
  static TestJob doing(PipelineKit kit, Job work) {
    return of(kit, andWrite(work));
  }

  static Job andWrite(Job work) {
    return run -> {
      work.run(run);
      write(run, 1);
    };
  }

  static void write(Run run, Object value) throws IOException {
    write(run, "orders.csv", "value\n\"" + value + "\"\n");
  }

  static void write(Run run, String file, String text) throws IOException {
    Path path = run.output(ORDERS).directory().resolve(file);
    Files.createDirectories(path.getParent());
    Files.writeString(path, text);
  }

  static void append(Path file, String line) throws IOException {
    Files.writeString(file, line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  static void assertFails(Runnable check, String... parts) {
    assertThatThrownBy(check::run)
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll(parts);
  }

  interface Value {
    Object of(Run run) throws Exception;
  }
}

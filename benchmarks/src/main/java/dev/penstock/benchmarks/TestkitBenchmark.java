package dev.penstock.benchmarks;

import dev.penstock.runtime.Job;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Output;
import dev.penstock.testkit.PipelineKit;
import java.nio.file.Files;
import java.util.Locale;
import java.util.stream.DoubleStream;
import org.assertj.core.api.Assertions;

/** Times a whole small test: a fresh kit, a gated run, an assertion on its rows, and clean-up. */
public final class TestkitBenchmark {
  private static final int TESTS = 100;
  private static final String CONTRACT =
      """
      apiVersion: v3.1.0
      kind: DataContract
      id: orders
      version: 1.0.0
      status: active
      schema:
        - name: orders
          properties:
            - {name: id, logicalType: integer, primaryKey: true}
      """;

  private TestkitBenchmark() {}

  public static void main(String[] args) {
    double first = millis();
    double[] rest = DoubleStream.generate(TestkitBenchmark::millis).limit(TESTS).sorted().toArray();
    System.out.printf(
        Locale.ROOT,
        "first test %.0f ms; the next %d: median %.0f ms, 90th percentile %.0f ms%n",
        first,
        TESTS,
        rest[TESTS / 2],
        rest[TESTS * 9 / 10]);
  }

  private static double millis() {
    long start = System.nanoTime();
    Definition definition =
        Definition.builder("orders", "sales")
            .output(Output.of("orders").partitionKey("day").contractText(CONTRACT))
            .build();
    Job job =
        run -> Files.writeString(run.output("orders").directory().resolve("a.csv"), "id\n1\n2\n");
    try (PipelineKit kit = PipelineKit.open()) {
      Assertions.assertThat(kit.job(definition, job).on("2026-07-03").run())
          .output("orders")
          .hasRows("id", "1", "2");
    }
    return (System.nanoTime() - start) / 1e6;
  }
}

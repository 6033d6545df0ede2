package dev.penstock.benchmarks.flink;

import dev.penstock.flink.internal.job.JobTopology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The job under Penstock, with a contract and a store on SQLite. */
final class GatedJob {
  private static final String DEFINITION =
      """
      pipeline: %s
      owner: sales
      runtime: flink
      stream: {step: %sms, window: 5m, lateness: 30s, idle: 1m}
      inputs: [{asset: orders, topic: %s, connection: main, event_time: placed_at}]
      outputs: [{asset: sales, topic: %s, connection: main, key: order_id, event_time: placed_at, contract: sales.odcs.yaml}]
      dead_letters: {max_percent: 5}
      """;
  private static final String CONTRACT =
      """
      apiVersion: v3.1.0
      kind: DataContract
      id: sales
      version: 1.0.0
      status: active
      schema:
        - name: sales
          properties:
            - {name: order_id, logicalType: integer, required: true}
            - {name: customer, logicalType: string, required: true, logicalTypeOptions: {maxLength: 40}}
            - name: country
              logicalType: string
              quality: [{metric: invalidValues, arguments: {validValues: [CH, DE, FR, SG]}, mustBe: 0}]
            - name: total
              logicalType: integer
              logicalTypeOptions: {minimum: 1}
              quality: [{type: custom, engine: penstock, implementation: {metric: max, mustBeLessThan: 1000000}}]
            - {name: spent, logicalType: integer}
            - {name: placed_at, logicalType: timestamp, required: true}
      """;

  private GatedJob() {}

  static void build(StreamExecutionEnvironment env, FlinkTrial trial) throws IOException {
    Files.writeString(trial.folder().resolve("sales.odcs.yaml"), CONTRACT);
    Path definition =
        Files.writeString(
            trial.folder().resolve("pipeline.yaml"),
            DEFINITION.formatted(
                trial.name(), trial.step().toMillis(), trial.input(), trial.output()));
    // FlinkStream makes these same calls, but takes its variables from the process.
    JobTopology stream =
        JobTopology.of(
            env,
            new String[] {"--pipeline.definition=" + definition},
            Map.of(
                "PIPELINE_HOME",
                trial.folder().toString(),
                trial.connection().variable(),
                trial.connection().bootstrapServers()));
    stream.write("sales", CustomerSales.of(stream.read("orders", CustomerSales.Order.class)));
  }
}

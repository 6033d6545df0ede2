package dev.penstock.matrix;

import dev.penstock.runtime.Pipeline;
import dev.penstock.spark.SparkAssets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;

/** A write whose task makes the file {@code started}, and then never ends. */
public final class EndlessJob {
  private EndlessJob() {}

  public static void main(String[] args) {
    MapFunction<Long, Long> hang =
        id -> {
          Files.writeString(Path.of("started"), "");
          new CountDownLatch(1).await();
          return id;
        };
    Pipeline.main(
        args,
        run ->
            SparkAssets.write(
                run,
                "never",
                SparkAssets.session(run, SparkSession.builder())
                    .range(1)
                    .map(hang, Encoders.LONG())));
  }
}

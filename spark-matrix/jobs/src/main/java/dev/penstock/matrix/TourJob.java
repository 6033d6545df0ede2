package dev.penstock.matrix;

import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.sum;

import dev.penstock.runtime.Job;
import dev.penstock.runtime.Pipeline;
import dev.penstock.runtime.Run;
import dev.penstock.spark.SparkAssets;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Several pipelines in one driver, to pay for one start. The last is the one that was launched. */
public final class TourJob {
  private TourJob() {}

  public static void main(String[] args) {
    launch("orders", run -> SparkAssets.write(run, "orders", orders(run)));
    launch("totals", TourJob::totals);
    Pipeline.main(args, TourJob::repeats);
  }

  private static void launch(String name, Job job) {
    String[] flags = {
      "--pipeline.definition=classpath:" + name + ".yaml",
      "--pipeline.from=2026-07-01",
      "--pipeline.to=2026-07-04"
    };
    Pipeline.main(flags, job);
  }

  private static Dataset<Row> orders(Run run) {
    return spark(run)
        .range(30)
        .selectExpr(
            "date_add(DATE '2026-07-01', int(id % 3)) AS day",
            "concat('order-', id) AS ref", "id AS amount");
  }

  private static void totals(Run run) {
    Dataset<Row> orders = SparkAssets.read(run, spark(run), "orders");
    SparkAssets.write(run, "totals", orders.groupBy("day").agg(count("ref"), sum("amount")));
  }

  private static void repeats(Run run) {
    SparkSession spark = spark(run);
    run.progress("heap", Runtime.getRuntime().maxMemory() >> 20);
    run.progress("tasks", spark.sparkContext().defaultParallelism());
    run.progress("ahead", Run.class.getClassLoader() == Row.class.getClassLoader() ? 1 : 0);
    SparkAssets.write(run, "repeats", orders(run).union(orders(run).where("amount < 2")));
  }

  private static SparkSession spark(Run run) {
    return SparkAssets.session(run, SparkSession.builder());
  }
}

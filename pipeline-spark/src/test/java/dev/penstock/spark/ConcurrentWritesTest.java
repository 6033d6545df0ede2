package dev.penstock.spark;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.definition.Output;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.junit.jupiter.api.Test;

/** Hadoop's committer ends a write by deleting the work folder of every write to that place. */
class ConcurrentWritesTest extends OnSpark {
  private static final CountDownLatch FILE_OPEN = new CountDownLatch(1);
  private static final CountDownLatch OTHER_ENDED = new CountDownLatch(1);

  @Test
  void twoThreadsThatWriteOneOutputLoseNoRows() {
    Dataset<Long> slow =
        spark
            .range(0, 2, 1, 1)
            .map((MapFunction<Long, Long>) ConcurrentWritesTest::stall, Encoders.LONG());

    published(
        pipeline("writer").output(Output.of("a").location(folder.resolve("lake").toUri())),
        DAY,
        run -> {
          FutureTask<Void> first = new FutureTask<>(() -> SparkAssets.write(run, "a", slow), null);
          new Thread(first).start();
          assertThat(FILE_OPEN.await(60, SECONDS)).isTrue();
          SparkAssets.write(run, "a", spark.sql("SELECT 2L AS value"));
          OTHER_ENDED.countDown();
          first.get();
        });

    assertThat(read(Input.of("a"), "a", DAY)).containsExactlyInAnyOrder("0", "1", "2");
  }

  private static Long stall(Long id) throws InterruptedException {
    if (id == 1) {
      FILE_OPEN.countDown();
      // Runs out when the other write waits its turn, as it should.
      boolean unused = OTHER_ENDED.await(3, SECONDS);
    }
    return id;
  }
}

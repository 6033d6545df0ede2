package dev.penstock.spark.internal.session;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.apache.spark.SparkConf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParallelismLimitTest {
  @ParameterizedTest
  @ValueSource(strings = {"local[3]", "local[16, 2]"})
  void moreThreadsThanTheLimitAreRefused(String master) {
    assertThatThrownBy(() -> check(master))
        .hasMessage(
            "Cannot use the master %s: the definition's max_parallelism is 2. Use local[*], which keeps to it.",
            master);
  }

  @ParameterizedTest
  @ValueSource(strings = {"local", "local[*]", "local[2,9]", "local-cluster[4,1,1024]", "yarn"})
  void otherMastersAreBoundedBySpark(String master) {
    assertThatCode(() -> check(master)).doesNotThrowAnyException();
  }

  private static void check(String master) {
    ParallelismLimit.requireWithinLimit(
        new SparkConf(false).setMaster(master).set("spark.penstock.maxParallelism", "2"));
  }
}

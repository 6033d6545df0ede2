package dev.penstock.spark.internal.files;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SparkPathsTest {
  @ParameterizedTest
  @CsvSource({
    "yarn, /lake",
    "spark://127.0.0.1:7077, file:/lake",
    "k8s://https://127.0.0.1, /lake"
  })
  void aLocalDiskIsRefusedUnderAClusterUnlessItIsSaidToBeShared(String master, String location) {
    assertThatThrownBy(() -> SparkPaths.requireShared(master, false, "write a", location))
        .hasMessageContainingAll("Cannot write a at " + location, "spark.penstock.sharedDisk=true");
    assertThatCode(() -> SparkPaths.requireShared(master, true, "write a", location))
        .doesNotThrowAnyException();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "local | /lake",
        "local[*] | /lake",
        "local-cluster[2,1,1024] | /lake",
        "yarn | s3a://lake/a"
      })
  void oneHostOrASharedFileSystemIsFine(String master, String location) {
    assertThatCode(() -> SparkPaths.requireShared(master, false, "write a", location))
        .doesNotThrowAnyException();
  }
}

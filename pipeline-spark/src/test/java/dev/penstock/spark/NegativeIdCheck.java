package dev.penstock.spark;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.spi.quality.CheckOptions;
import dev.penstock.runtime.spi.quality.CheckProvider;
import dev.penstock.runtime.spi.quality.CheckReport;
import dev.penstock.runtime.spi.quality.DataLocation;
import dev.penstock.runtime.spi.quality.OutputCheck;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A custom check that reads sealed Parquet files with Spark, and fails if an id is negative. */
public final class NegativeIdCheck implements CheckProvider {
  @Override
  public String name() {
    return "negative_id";
  }

  @Override
  public OutputCheck create(CheckOptions options) {
    return output -> output.parts().stream().map(part -> judge(part.location())).toList();
  }

  private static CheckReport judge(DataLocation location) {
    String[] parquet = files(location).filter(it -> it.endsWith(".parquet")).toArray(String[]::new);
    long found = LocalSpark.get().read().schema("id int").parquet(parquet).where("id < 0").count();
    CheckOutcome outcome = found == 0 ? CheckOutcome.PASSED : CheckOutcome.FAILED;
    return CheckReport.of(
        List.of(
            CheckResult.of(
                "rows",
                outcome,
                Severity.ERROR,
                BigDecimal.valueOf(found),
                found + " rows have one.")));
  }

  private static Stream<String> files(DataLocation location) {
    if (location instanceof DataLocation.RemoteFiles remote) {
      return remote.files().stream().map(name -> remote.folder() + "/" + name);
    }
    return ((DataLocation.LocalFiles) location).files().stream().map(Path::toString);
  }
}

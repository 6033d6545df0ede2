package dev.penstock.quality;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.quality.internal.ContractCheck;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.internal.check.ContractText;
import dev.penstock.runtime.internal.check.DefaultSealedOutput;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.spi.quality.DataLocation;
import dev.penstock.runtime.spi.quality.OutputCheck;
import dev.penstock.runtime.spi.quality.RunFacts;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** A folder of files, checked as the runtime would have it checked. */
public final class FolderOutput implements RunFacts {
  private final Path directory;
  private Partition partition;
  private Interval interval;
  private String format;
  private String encoding;

  public FolderOutput(Path directory) {
    this.directory = directory;
  }

  public FolderOutput csv(String text) throws IOException {
    return file("data.csv", text);
  }

  public FolderOutput file(String name, String text) throws IOException {
    return file(name, text.getBytes(UTF_8));
  }

  public FolderOutput file(String name, byte[] bytes) throws IOException {
    Files.createDirectories(directory.resolve(name).getParent());
    Files.write(directory.resolve(name), bytes);
    return this;
  }

  FolderOutput inPartition(String text) {
    partition = Partition.parse(text);
    return this;
  }

  FolderOutput covering(String start, String end) {
    interval = new Interval(Instant.parse(start), Instant.parse(end));
    return this;
  }

  public FolderOutput inFormat(String name) {
    format = name;
    return this;
  }

  public FolderOutput inEncoding(String name) {
    encoding = name;
    return this;
  }

  public QualityReport check(DataContract contract) throws InterruptedException {
    OutputSpec spec =
        new OutputSpec(
            "gold.orders",
            OutputSpec.DEFAULT_SINK,
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            0,
            Optional.of(new ContractText("orders.yaml", contract.toYaml())),
            Optional.ofNullable(format),
            Optional.ofNullable(encoding),
            List.of("NA"),
            List.of(),
            new OutputSpec.RetentionSpec(1, Duration.ZERO),
            Optional.empty());
    DefaultSealedOutput.OutputPart part =
        new DefaultSealedOutput.OutputPart(
            Optional.ofNullable(partition),
            Optional.ofNullable(interval),
            new DataLocation.LocalPath(directory));
    OutputCheck.ContractReport report =
        new ContractCheck()
            .check(
                new DefaultSealedOutput(spec, List.of(part), ZoneId.of("America/New_York"), false, this))
            .get(0);
    return new QualityReport(report.results(), report.recordCount());
  }

  @Override
  public List<Long> earlierCounts(Optional<Partition> partition, int last) {
    return List.of();
  }

  @Override
  public Optional<RunFacts.RecordCounts> counts() {
    return Optional.empty();
  }

  @Override
  public Optional<BigDecimal> total(String name) {
    return Optional.empty();
  }

  @Override
  public List<DataLocation> related(List<String> names) {
    return List.of();
  }
}

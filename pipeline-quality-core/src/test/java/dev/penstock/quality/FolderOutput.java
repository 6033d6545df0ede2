package dev.penstock.quality;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.quality.internal.ContractCheck;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.internal.check.ContractReport;
import dev.penstock.runtime.internal.check.ContractText;
import dev.penstock.runtime.internal.check.DefaultSealedOutput;
import dev.penstock.runtime.spi.quality.DataLocation;
import dev.penstock.runtime.spi.quality.RunFacts;
import dev.penstock.runtime.spi.quality.SealedOutput;
import dev.penstock.runtime.spi.quality.SealedPart;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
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
    SealedPart part =
        new DefaultSealedOutput.DefaultPart(
            Optional.ofNullable(partition),
            Optional.ofNullable(interval),
            new DataLocation.LocalPath(directory));
    SealedOutput output =
        new DefaultSealedOutput(
            List.of(part),
            ZoneId.of("America/New_York"),
            false,
            Optional.ofNullable(format),
            Optional.ofNullable(encoding),
            List.of("NA"),
            this);
    ContractText text = new ContractText("orders.yaml", contract.toYaml());
    ContractReport report =
        (ContractReport) new ContractCheck("gold.orders", text, List.of()).check(output).get(0);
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

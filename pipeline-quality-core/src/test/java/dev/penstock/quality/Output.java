package dev.penstock.quality;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.spi.Contract;
import dev.penstock.runtime.spi.OutputCheck.Report;
import dev.penstock.runtime.spi.SealedOutput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A folder of files, checked as the runtime would have it checked. */
final class Output implements SealedOutput {
  private final Path directory;
  private Partition partition;
  private Interval interval;
  private String format;

  Output(Path directory) {
    this.directory = directory;
  }

  /** A contract whose one schema object has these lines, from line 5 on. */
  static Contract contract(String object) {
    return new Contract(
        "orders.yaml",
        "apiVersion: v3.1.0\nkind: DataContract\nschema:\n  - name: orders\n" + object.indent(4));
  }

  /** A contract with these properties, each the inside of a flow mapping, from line 6 on. */
  static Contract columns(String... properties) {
    return contract(
        Stream.of(properties)
            .map(it -> "  - {" + it + "}\n")
            .collect(joining("", "properties:\n", "")));
  }

  static CheckResult result(Report report, String id) {
    return report.results().stream()
        .filter(result -> result.id().equals(id))
        .findFirst()
        .orElseThrow(() -> new AssertionError("No " + id + " in " + report));
  }

  /** The results that did not pass, each as "id OUTCOME observed". */
  static List<String> faults(Report report) {
    return report.results().stream()
        .filter(result -> result.outcome() != CheckOutcome.PASSED)
        .map(it -> it.id() + " " + it.outcome() + it.observed().map(n -> " " + n).orElse(""))
        .toList();
  }

  Output csv(String text) throws IOException {
    return file("data.csv", text);
  }

  Output file(String name, String text) throws IOException {
    return file(name, text.getBytes(UTF_8));
  }

  Output file(String name, byte[] bytes) throws IOException {
    Files.createDirectories(directory.resolve(name).getParent());
    Files.write(directory.resolve(name), bytes);
    return this;
  }

  Output inPartition(String text) {
    partition = Partition.parse(text);
    return this;
  }

  Output covering(String start, String end) {
    interval = new Interval(Instant.parse(start), Instant.parse(end));
    return this;
  }

  Output inFormat(String name) {
    format = name;
    return this;
  }

  Report check(Contract contract) throws InterruptedException {
    return new ContractCheck().check(contract, this);
  }

  @Override
  public String asset() {
    return "gold.orders";
  }

  @Override
  public Optional<Partition> partition() {
    return Optional.ofNullable(partition);
  }

  @Override
  public Optional<Interval> interval() {
    return Optional.ofNullable(interval);
  }

  @Override
  public ZoneId zone() {
    return ZoneId.of("America/New_York");
  }

  @Override
  public Path directory() {
    return directory;
  }

  @Override
  public List<Path> files() {
    try (Stream<Path> paths = Files.walk(directory)) {
      return paths.filter(Files::isRegularFile).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Optional<String> format() {
    return Optional.ofNullable(format);
  }

  @Override
  public List<String> nullValues() {
    return List.of("NA");
  }
}

package dev.penstock.spark.internal.sink.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.IcebergBuild;
import org.apache.spark.sql.SparkSession;

/** A Spark session on the {@link Lake} in a JVM of its own, with another release of Iceberg. */
final class OtherIceberg implements AutoCloseable {
  private static final String ROW = "row ";
  private static final String END = "end";

  private final Process process;
  private final Path log;
  private final BufferedReader answers;
  private final PrintStream statements;

  /** The build copies each release's runtime to {@code target/iceberg}. */
  OtherIceberg(String version, Path folder) throws IOException {
    Path jar = Path.of("target/iceberg/iceberg-spark-runtime-3.5_2.12-" + version + ".jar");
    assertThat(jar).exists();
    Lake.configure();
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    System.getProperties().stringPropertyNames().stream()
        .filter(key -> key.startsWith("spark.sql.catalog.lake"))
        .forEach(key -> command.add("-D" + key + "=" + System.getProperty(key)));
    command.add(Session.class.getName());
    log = folder.resolve("iceberg.log");
    ProcessBuilder builder = new ProcessBuilder(command).redirectError(log.toFile());
    builder
        .environment()
        .put(
            "CLASSPATH",
            Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(entry -> entry.contains("iceberg-spark-runtime") ? jar.toString() : entry)
                .collect(Collectors.joining(File.pathSeparator)));
    process = builder.start();
    answers = process.inputReader(UTF_8);
    statements = new PrintStream(process.getOutputStream(), true, UTF_8);
    assertThat(answer()).containsExactly(version);
  }

  /** Runs a statement, and returns its rows with commas between their values. */
  List<String> sql(String statement) throws IOException {
    statements.println(statement);
    return answer();
  }

  private List<String> answer() throws IOException {
    List<String> rows = new ArrayList<>();
    for (String line = answers.readLine(); !END.equals(line); line = answers.readLine()) {
      if (line == null) {
        throw new AssertionError("The other Iceberg has stopped:\n" + Files.readString(log));
      }
      if (line.startsWith(ROW)) {
        rows.add(line.substring(ROW.length()));
      }
    }
    return rows;
  }

  @Override
  public void close() {
    statements.close();
    process.onExit().join();
  }

  /** Answers a statement for each line of its input, and ends with that. */
  static final class Session {
    private Session() {}

    public static void main(String[] arguments) throws IOException {
      try (SparkSession spark =
          SparkSession.builder()
              .master("local[1]")
              .config("spark.ui.enabled", false)
              .config("spark.driver.host", "127.0.0.1")
              .config("spark.driver.bindAddress", "127.0.0.1")
              .config("spark.sql.shuffle.partitions", 1)
              .config("spark.sql.ui.explainMode", "simple")
              .config("spark.sql.warehouse.dir", new File("target/warehouse").getAbsolutePath())
              .config("spark.sql.catalog.lake.catalog-impl", "org.apache.iceberg.jdbc.JdbcCatalog")
              .config("spark.sql.catalog.lake.cache-enabled", false)
              .config(
                  "spark.sql.extensions",
                  "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions")
              .getOrCreate()) {
        System.out.println(ROW + IcebergBuild.version() + "\n" + END);
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
          // Iceberg 1.9 can go on seeing an old state of a SQLite catalog, so each gets its own.
          spark
              .newSession()
              .sql(line)
              .collectAsList()
              .forEach(row -> System.out.println(ROW + row.mkString(",")));
          System.out.println(END);
        }
      }
    }
  }
}

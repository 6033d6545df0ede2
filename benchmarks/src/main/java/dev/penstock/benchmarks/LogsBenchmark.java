package dev.penstock.benchmarks;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Times a job that prints a great deal, in three ways that all send its whole output to a file: by
 * itself, under {@code pipeline run} with logs off, and under {@code pipeline run} with its log.
 */
public final class LogsBenchmark {
  private static final long BLOCK = 50_000_000;
  private static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();

  private final Path folder;
  private final Path command = Path.of("pipeline-cli/target/bin/pipeline").toAbsolutePath();
  private int runs;

  private LogsBenchmark(Path folder) {
    this.folder = folder;
  }

  /** Takes the megabytes to print and the number of rounds, which are 5,000 and 3 by default. */
  public static void main(String[] args) throws IOException {
    long blocks = Math.max(1, (args.length > 0 ? Long.parseLong(args[0]) : 5_000) / 50);
    int rounds = args.length > 1 ? Integer.parseInt(args[1]) : 3;
    Path folder = Files.createTempDirectory("penstock-logs-");
    try {
      new LogsBenchmark(folder).measure(blocks, rounds);
    } finally {
      try (Stream<Path> files = Files.walk(folder)) {
        files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
      }
    }
  }

  private void measure(long blocks, int rounds) throws IOException {
    PrintingJob.print(Files.newOutputStream(folder.resolve("block")), BLOCK);
    String definition = "{pipeline: printer, owner: benchmarks, command: [sh, job.sh]%s}";
    Files.writeString(folder.resolve("on.yaml"), definition.formatted(""));
    Files.writeString(folder.resolve("off.yaml"), definition.formatted(", logs: {enabled: false}"));
    // The first launch makes the store and the command's class archive.
    setJob(copying(1));
    double unused = seconds(wrapped("on"), BLOCK, "");

    compare("A job that formats its lines", formatting(blocks), blocks * BLOCK, rounds);
    compare("A job that only copies a file", copying(blocks), blocks * BLOCK, rounds);
    for (long size : new long[] {1, Math.max(1, blocks / 10), blocks}) {
      memory(size);
    }
  }

  private void compare(String what, String job, long bytes, int rounds) throws IOException {
    setJob(job);
    double[][] seconds = new double[3][rounds];
    for (int round = 0; round < rounds; round++) {
      List<List<String>> ways = List.of(List.of("sh", "job.sh"), wrapped("off"), wrapped("on"));
      for (int turn = 0; turn < ways.size(); turn++) {
        int way = (round + turn) % ways.size();
        seconds[way][round] = seconds(ways.get(way), bytes, "");
      }
    }
    System.out.printf(
        Locale.ROOT,
        "%s, %,d MB: alone %.2f s, wrapped without a log %.2f s, with its log %.2f s;"
            + " ratio to alone %.2f, ratio to wrapped without a log %.2f%n",
        what,
        bytes / 1_000_000,
        median(DoubleStream.of(seconds[0])),
        median(DoubleStream.of(seconds[1])),
        median(DoubleStream.of(seconds[2])),
        ratio(seconds[2], seconds[0]),
        ratio(seconds[2], seconds[1]));
  }

  /** The heap is measured as what a full collection leaves, just as the job stops printing. */
  private void memory(long blocks) throws IOException {
    String jcmd = Path.of(JAVA).resolveSibling("jcmd").toString();
    setJob(copying(blocks) + "\n'%s' $PPID GC.class_histogram >histogram".formatted(jcmd));
    double unused = seconds(wrapped("on"), blocks * BLOCK, "-Xmx64m");
    String[] total = Files.readString(folder.resolve("histogram")).strip().split("\\s+", -1);
    System.out.printf(
        Locale.ROOT,
        "After %,d MB, in a heap of at most 64 MiB: %.1f MB live, and a log of %.1f MB on disk%n",
        blocks * BLOCK / 1_000_000,
        Long.parseLong(total[total.length - 1]) / 1e6,
        latestLog().length() / 1e6);
  }

  private static String formatting(long blocks) {
    Path classes = Path.of(System.getProperty("java.class.path").split(File.pathSeparator, 2)[0]);
    return "'%s' -XX:+UseSerialGC -Xmx32m -cp '%s' %s %s"
        .formatted(JAVA, classes.toAbsolutePath(), PrintingJob.class.getName(), blocks * BLOCK);
  }

  /**
   * Unlike {@code cat}, {@code dd} does not let the file system share blocks instead of writing.
   */
  private static String copying(long blocks) {
    return "for i in $(seq %s); do dd if=block bs=128k 2>/dev/null; done".formatted(blocks);
  }

  private void setJob(String script) throws IOException {
    Files.writeString(folder.resolve("job.sh"), "set -e\n" + script + "\n");
  }

  private List<String> wrapped(String logs) {
    return List.of(
        command.toString(), "run", logs + ".yaml", "--home", "home", "--key", "run-" + runs++);
  }

  private double seconds(List<String> words, long bytes, String jvmOptions) throws IOException {
    Path out = folder.resolve("out");
    Path err = folder.resolve("err");
    ProcessBuilder builder =
        new ProcessBuilder(words)
            .directory(folder.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("PIPELINE_"));
    if (!jvmOptions.isEmpty()) {
      builder.environment().put("JDK_JAVA_OPTIONS", jvmOptions);
    }
    long start = System.nanoTime();
    int status = builder.start().onExit().join().exitValue();
    double seconds = (System.nanoTime() - start) / 1e9;
    if (status != 0 || Files.size(out) < bytes) {
      throw new IllegalStateException("The job did not print it all: " + Files.readString(err));
    }
    Files.delete(out);
    if (words.contains("on.yaml")) {
      String log = latestLog();
      if (log.length() < 8 << 20 || !log.contains("password=***") || log.contains("swordfish")) {
        throw new IllegalStateException("The log is too short, or is not masked.");
      }
    }
    return seconds;
  }

  /** The ids of runs, and so the names of their folders, start with the time. */
  private String latestLog() throws IOException {
    try (Stream<Path> files = Files.walk(folder.resolve("home/logs"))) {
      List<Path> all = files.filter(file -> file.toString().endsWith(".log")).sorted().toList();
      Path run = all.get(all.size() - 1).resolveSibling("");
      StringBuilder log = new StringBuilder();
      for (Path file : all.stream().filter(each -> each.startsWith(run)).toList()) {
        log.append(Files.readString(file));
      }
      return log.toString();
    }
  }

  /** The median of the rounds' own ratios, which a machine that changes pace disturbs least. */
  private static double ratio(double[] dividends, double[] divisors) {
    return median(
        IntStream.range(0, dividends.length).mapToDouble(i -> dividends[i] / divisors[i]));
  }

  private static double median(DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    return sorted[sorted.length / 2];
  }
}

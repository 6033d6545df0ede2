package dev.penstock.runtime.internal.logs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.internal.spec.LogSpec;
import dev.penstock.runtime.internal.text.UniqueIds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MaskingWriterTest {
  private static final String SECRET = "QQQQQQQQ-QQQQQQQQ\nQQQQQQQQ-QQQQ";
  private static final LogSpec SMALL =
      new LogSpec(true, Optional.empty(), 64 << 10, Duration.ofDays(1));

  private final List<IOException> failures = new ArrayList<>();
  private Path home;
  private AttemptLog log;
  private OutputBacklog backlog;
  private MaskingWriter writer;

  @BeforeEach
  void useFolder(@TempDir Path folder) {
    home = folder;
  }

  @Test
  void masksASecretThatTheOtherStreamInterrupts() throws Exception {
    open();
    print(JobStream.OUT, "key " + SECRET.substring(0, 3));
    print(JobStream.ERR, "noise\n");
    write();
    assertThat(text()).isEqualTo("noise\n");

    print(JobStream.OUT, SECRET.substring(3) + " used");
    backlog.endStream(JobStream.OUT);
    write();
    assertThat(text()).isEqualTo("noise\nkey *** used\n");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void leavesNoPieceOfASecretWhereAFloodIsCut(boolean lines) throws Exception {
    for (int seed = 0; seed < 15; seed++) {
      Random random = new Random(seed);
      open();
      print(JobStream.ERR, "first\n");
      String unit =
          lines ? SECRET + " password=QQQQQQQQ\n" : "QQQQQQQQ-QQQQQQQQ password=QQQQQQQQ ";
      String flood = unit.repeat(8_000);
      for (int from = 0; from < flood.length(); ) {
        int to = Math.min(flood.length(), from + 1 + random.nextInt(4_000));
        print(JobStream.OUT, flood.substring(from, to));
        print(JobStream.ERR, "noise\n");
        from = to;
        if (random.nextInt(60) == 0) {
          write();
          assertThat(onDisk()).doesNotContain("Q");
        }
      }
      print(JobStream.ERR, "the last error\n");
      write();
      writer.close();

      assertThat(onDisk()).doesNotContain("Q");
      assertThat(text())
          .startsWith("first\n")
          .contains("password=***", "bytes left out", "the last error\n");
    }
  }

  @Test
  void countsWhatAFloodLeavesOut() throws Exception {
    open();
    String flood = "0123456789 abcdefgh\n".repeat(50_000);
    print(JobStream.OUT, flood);
    write();
    writer.close();

    assertThat(log.end()).isEqualTo(flood.length());
    assertThat(
            text()
                .lines()
                .distinct()
                .filter(line -> !line.isEmpty() && !line.endsWith("left out ...]")))
        .containsExactly("0123456789 abcdefgh");
  }

  @Test
  void goesOnOnceTheDiskTakesWritesAgain() throws Exception {
    Files.createFile(home.resolve("logs"));
    open();
    print(JobStream.OUT, "lost\n");
    write();
    assertThat(failures).isNotEmpty();

    Files.delete(home.resolve("logs"));
    print(JobStream.OUT, "kept\n");
    write();
    assertThat(text()).isEqualTo("\n[... 5 bytes left out ...]\n\nkept\n");
  }

  private void open() {
    log = LogLocations.of(home, Map.of()).inMain(UniqueIds.next(), 1);
    backlog = new OutputBacklog(SMALL.maxBytes());
    writer = new MaskingWriter(log, SMALL, List.of(SECRET), failures::add);
    writer.open(0);
  }

  private void print(JobStream stream, String text) {
    backlog.add(stream, UTF_8.encode(text));
  }

  private void write() throws InterruptedException {
    long unused = writer.write(backlog.take(Duration.ZERO));
  }

  private String text() throws IOException {
    return log.read(0, LogPage.MAX_BYTES).text();
  }

  private String onDisk() throws IOException {
    StringBuilder all = new StringBuilder();
    for (Path file : log.folder().files()) {
      all.append(Files.readString(file));
    }
    return all.toString();
  }
}

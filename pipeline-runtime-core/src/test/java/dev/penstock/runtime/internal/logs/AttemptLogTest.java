package dev.penstock.runtime.internal.logs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.internal.spec.LogSpec;
import dev.penstock.runtime.internal.text.UniqueIds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AttemptLogTest {
  private static final LogSpec SMALL =
      new LogSpec(true, Optional.empty(), 64 << 10, Duration.ofDays(2));

  private final String runId = UniqueIds.next();
  private LogLocations locations;
  private AttemptLog log;

  @BeforeEach
  void open(@TempDir Path home) {
    locations = LogLocations.of(home, Map.of());
    log = locations.inMain(runId, 1);
  }

  @Test
  void staysWithinItsBoundAndAccountsForEveryByte() throws IOException {
    long offset = 0;
    for (int batch = 0; batch < 200; batch++) {
      byte[] bytes = lines(batch * 300, 300).getBytes(UTF_8);
      log.append(offset, bytes, SMALL);
      offset += bytes.length;
      assertThat(log.folder().files().stream().mapToLong(file -> file.toFile().length()).sum())
          .isLessThanOrEqualTo(SMALL.maxBytes());
    }

    String[] parts =
        log.read(0, LogPage.MAX_BYTES).text().split("\n\\[... | bytes left out ...]\n\n", -1);
    assertThat(parts).hasSize(3);
    assertThat(lines(0, 60_000)).startsWith(parts[0]).endsWith("\n" + parts[2]);
    assertThat(parts[0]).endsWith("\n").hasSizeGreaterThan(16_000);
    assertThat(parts[2]).hasSizeGreaterThan(40_000);
    assertThat(parts[0].length() + Long.parseLong(parts[1].replace(",", "")) + parts[2].length())
        .isEqualTo(offset);
  }

  @Test
  void takesRepeatedBytesOnceAndNeverRewritesAny() throws IOException {
    log.append(0, "one\n".getBytes(UTF_8), SMALL);
    log.append(0, "ONE\ntwo\n".getBytes(UTF_8), SMALL);
    log.append(4, "two\n".getBytes(UTF_8), SMALL);

    assertThat(log.read(0, 100)).isEqualTo(new LogPage("one\ntwo\n", 8, 8, false));
    assertThat(locations.find(runId, 11)).isEmpty();
  }

  @Test
  void doesNotExpireWhileItIsWritten() throws IOException {
    log.append(0, "one\n".getBytes(UTF_8), SMALL);
    Files.setLastModifiedTime(
        log.folder().path().resolve("keep-for"), FileTime.from(Instant.EPOCH));
    assertThat(log.folder().hasExpired(Instant.now())).isTrue();

    log.append(4, "two\n".getBytes(UTF_8), SMALL);

    assertThat(log.folder().hasExpired(Instant.now())).isFalse();
  }

  @Test
  void manyGapsMakeFewFiles() throws IOException {
    for (int i = 0; i < 50; i++) {
      log.append(i * 10L, "x\n".getBytes(UTF_8), SMALL);
    }
    assertThat(log.folder().files()).hasSize(7);
  }

  @Test
  void pagesSplitNoCharacter() throws IOException {
    String text = "é€😀".repeat(4_000) + "\nend\n";
    log.append(0, text.getBytes(UTF_8), SMALL);

    StringBuilder read = new StringBuilder();
    for (LogPage page = new LogPage("", 0, 1, false); page.hasMore(); read.append(page.text())) {
      page = log.read(page.next(), 1_000);
    }
    assertThat(read).hasToString(text);
    assertThat(log.read(-4, 4).text()).isEqualTo("end\n");
    assertThat(log.read(-20, 20).text()).isEqualTo("end\n");
  }

  @Test
  void isReadAsTextThatATerminalDoesNotObey() throws IOException {
    String printed = "\033[1;31mred\033[0m\t\033]52;c;ZXZpbA==\007a\r\nb\rc\033c\b\u009b\u202e\n";
    log.append(0, printed.getBytes(UTF_8), SMALL);

    assertThat(log.read(0, 100).text()).isEqualTo("red\ta\nb\nc\uFFFDc\uFFFD\uFFFD\uFFFD\n");
  }

  @Test
  void isPrivateToItsOwner() throws IOException {
    log.append(0, new byte[1], SMALL);

    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(log.folder().path())))
        .isEqualTo("rwx------");
    assertThat(
            PosixFilePermissions.toString(
                Files.getPosixFilePermissions(log.folder().files().get(0))))
        .isEqualTo("rw-------");
    assertThatThrownBy(() -> locations.inMain("../" + runId, 1)).hasMessageContaining("no UUID");
  }

  @Test
  void expiresWithoutAStoreAndTakesNothingElseAlong() throws IOException {
    log.append(0, new byte[1], SMALL);
    Path foreign = Files.createDirectory(locations.main().resolve(UniqueIds.next()));
    Path notes = Files.writeString(log.folder().path().resolve("notes.txt"), "mine");
    Instant now = Instant.now();

    locations.expireIfDue(now.plus(Duration.ofHours(47)));
    assertThat(locations.expire(now.plus(Duration.ofHours(49)), true)).containsExactly(runId);
    assertThat(log.exists()).isTrue();

    locations.expireIfDue(now.plus(Duration.ofHours(49)));
    assertThat(log.exists()).isFalse();
    assertThat(List.of(foreign, notes)).allMatch(Files::exists);
  }

  private static String lines(int first, int count) {
    return IntStream.range(first, first + count)
        .mapToObj(i -> "line " + i + "\n")
        .collect(Collectors.joining());
  }
}

package dev.penstock.boundary;

import static dev.penstock.boundary.Script.failureOf;
import static dev.penstock.runtime.FailureClass.TRANSIENT;
import static dev.penstock.runtime.FailureClass.UNCLASSIFIED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileBoundaryTest {
  @TempDir Path folder;
  private final FileBoundary files = FileBoundary.of(new FakeTicker().boundary("exports").build());

  @Test
  void aReaderSeesTheOldFileUntilTheNewOneIsWhole() throws IOException {
    Path file = Files.writeString(folder.resolve("a"), "old");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("r--------"));

    files.replace(
        file,
        out -> {
          out.write("new".getBytes(UTF_8));
          out.close();
          assertThat(file).hasContent("old");
        });

    assertThat(file).hasContent("new");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("r--------");
    assertThat(folder.toFile().list()).containsExactly("a");
  }

  @Test
  void contentThatFailsLeavesNothing() {
    BoundaryFailure failure =
        failureOf(
            () ->
                files.replace(
                    folder.resolve("a"),
                    out -> {
                      out.write(new byte[100_000]);
                      throw new IllegalStateException();
                    }));

    assertThat(failure.failureClass()).isEqualTo(UNCLASSIFIED);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aRetryStartsFromAnEmptyFile() {
    Script source = Script.of(TRANSIENT);

    files.createNew(
        folder.resolve("new/a"),
        out -> {
          out.write('>');
          out.write(source.call().getBytes(UTF_8));
        });

    assertThat(folder.resolve("new/a")).hasContent(">done");
    assertThat(folder.resolve("new").toFile().list()).containsExactly("a");
  }

  @Test
  void createNewYieldsToAWriterThatFinishesFirst() {
    Path file = folder.resolve("a");

    assertThat(failureOf(() -> files.createNew(file, out -> Files.writeString(file, "theirs"))))
        .hasMessageContaining(file + " already exists");
    assertThat(file).hasContent("theirs");
    assertThat(folder.toFile().list()).containsExactly("a");
  }
}

package dev.penstock.cli.packaging;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.penstock.cli.fixture.InstalledJdks;
import dev.penstock.cli.fixture.ProcessResult;
import dev.penstock.cli.fixture.SampleJob;
import dev.penstock.cli.fixture.Workspace;
import dev.penstock.cli.fixture.WorkspaceTestBase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The launcher, in the layout of the standalone archive, called through a link. */
class LauncherIT extends WorkspaceTestBase {
  private Path root;

  @BeforeEach
  void install() throws IOException {
    root = here.path("my tools/penstock");
    Files.createDirectories(root.resolve("bin"));
    for (String file : List.of("bin/pipeline", "pipeline-cli.jar")) {
      Files.copy(Workspace.TARGET.resolve(file), root.resolve(file), COPY_ATTRIBUTES);
    }
    Files.createSymbolicLink(root.resolve("lib"), Workspace.TARGET.resolve("lib"));
    Files.createSymbolicLink(here.path("pipeline"), Path.of("my tools/penstock/bin/pipeline"));
    here.unset("JAVA_TOOL_OPTIONS");
    here.set("JAVA_HOME", InstalledJdks.OURS.toString());
    here.set("XDG_CACHE_HOME", here.path("my cache").toString());
  }

  @Test
  void launchesThatStartTogetherMakeOneArchiveAndADamagedOneIsNotUsed() throws Exception {
    // A file in the folder's place stops root too, as permissions would not.
    Files.createFile(root.resolve("class-archives"));
    Workspace.Launch first = start("--help");
    Workspace.Launch second = start("--help");
    assertThat(quiet(first).out()).isEqualTo(quiet(second).out()).contains("Usage: pipeline");
    assertThat(here.path("home")).doesNotExist();

    Path archive = onlyArchiveIn(here.path("my cache/penstock"));
    // Java 17 archives no class from a path with a space, so this is one that its own archive
    // lacks.
    assertThat(classesLoadedByHelp()).contains("java.sql.Driver source: shared objects file");

    byte[] bytes = Files.readAllBytes(archive);
    Files.delete(archive);
    Files.write(archive, new byte[bytes.length]);
    assertThat(quiet(start("--version")).out()).matches("Penstock \\S+\n");

    Files.write(archive, Arrays.copyOf(bytes, bytes.length / 4));
    Files.createDirectory(Path.of(archive + ".work"));
    assertThat(quiet(start("--version")).out()).matches("Penstock \\S+\n");
  }

  @Test
  void withNowhereToWriteItStartsWithoutAnArchive() throws Exception {
    Files.createFile(root.resolve("class-archives"));
    Files.createFile(here.path("my cache"));
    assertThat(quiet(start("--version")).out()).matches("Penstock \\S+\n");
  }

  @Test
  void helpStartsFromTheArchiveAndTouchesNoStore() throws Exception {
    here.set("_JAVA_OPTIONS", "-Xlog:class+load:file=loaded.txt");
    here.set("PIPELINE_STORE", "jdbc:sqlite:" + here.path("store.db"));
    assertThat(here.start("runs list --help").finish().exits(0).out())
        .contains("Usage: pipeline runs list");
    assertThat(here.read("loaded.txt"))
        .contains("dev.penstock.cli.internal.Main source: shared objects file")
        .doesNotContain("org.sqlite.");
    assertThat(here.path("store.db")).doesNotExist();
    assertThat(here.path("home")).doesNotExist();
  }

  @Test
  void aJavaJobRunsOnJava25WithNoWarning() throws Exception {
    use25();
    Files.createFile(root.resolve("class-archives"));
    Files.createFile(here.path("my cache"));
    here.write(
        "job.yaml",
        "{pipeline: job, owner: tests, outputs: [{asset: out}], entrypoint: %s, classpath: ['%s', '%s/*']}"
            .formatted(
                SampleJob.class.getName(),
                Workspace.TARGET.resolve("test-classes"),
                root.resolve("lib")));

    ProcessResult run = start("run", "job.yaml", "--json", "--", "work").finish().exits(0);

    assertThat(run.at("/publication")).isEqualTo("PUBLISHED");
    assertThat(run.err()).doesNotContainIgnoringCase("warning");
    assertThat(quiet(start("runs", "list")).out()).contains(run.at("/runId"));
  }

  @Test
  @Tag("release")
  void anArchiveIsReplacedWhenAJarChangesAndThatOfAnotherJavaIsIgnored() throws Exception {
    quiet(start("--version"));
    Path older = onlyArchiveIn(root.resolve("class-archives"));
    assertThat(root.resolve("pipeline-cli.jar").toFile().setLastModified(86_400_000)).isTrue();
    quiet(start("--version"));
    Path newer = onlyArchiveIn(root.resolve("class-archives"));
    assertThat(newer).isNotEqualTo(older);
    Path foreign = Files.move(newer, here.path("foreign.jsa"));
    Files.delete(Path.of(newer + ".size"));

    use25();
    quiet(start("--version"));
    Path archive = onlyArchiveIn(root.resolve("class-archives"));
    assertThat(classesLoadedByHelp()).contains("java.sql.Driver source: shared objects file");
    Files.delete(archive);
    Files.copy(foreign, archive);
    Files.writeString(Path.of(archive + ".size"), Files.size(archive) + "\n");
    assertThat(quiet(start("--version")).out()).matches("Penstock \\S+\n");
  }

  private void use25() throws IOException {
    Optional<Path> java = InstalledJdks.twentyFive();
    assumeTrue(java.isPresent(), "there is no Java 25");
    here.set("JAVA_HOME", java.get().toString());
  }

  private String classesLoadedByHelp() throws Exception {
    // Unlike the other variables, this one is read after the launcher's -Xlog:disable.
    here.set("_JAVA_OPTIONS", "-Xlog:class+load:file=loaded.txt");
    start("--help").finish().exits(0);
    here.unset("_JAVA_OPTIONS");
    return here.read("loaded.txt");
  }

  private Workspace.Launch start(String... arguments) throws IOException {
    List<String> words = new ArrayList<>(List.of("sh", "pipeline"));
    words.addAll(List.of(arguments));
    return here.start(words);
  }

  private static ProcessResult quiet(Workspace.Launch launch) throws Exception {
    ProcessResult result = launch.finish().exits(0);
    assertThat(result.err()).isEmpty();
    return result;
  }

  private static Path onlyArchiveIn(Path folder) throws IOException {
    try (Stream<Path> listed = Files.list(folder)) {
      List<Path> files = listed.sorted().toList();
      assertThat(files).as("an archive and its size").hasSize(2);
      return files.get(0);
    }
  }
}

package dev.penstock.cli.packaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.penstock.cli.fixture.InstalledJdks;
import dev.penstock.cli.fixture.MavenRepository;
import dev.penstock.cli.fixture.ProcessResult;
import dev.penstock.cli.fixture.Workspace;
import dev.penstock.cli.fixture.WorkspaceTestBase;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the last commit publishes, when it is cloned and built as a release is. */
@Tag("release")
class ReleaseIT extends WorkspaceTestBase {
  private static Path source;
  private static MavenRepository released;

  @BeforeAll
  static void release(@TempDir Path folder) throws Exception {
    assumeTrue(Files.exists(MavenRepository.CHECKOUT.resolve(".git")), "there is nothing to clone");
    try (Workspace first = new Workspace(folder)) {
      released = cloneAndInstall(first, MavenRepository.CHECKOUT, "penstock");
      source = first.path("penstock");
    }
  }

  @Test
  void onlyTheBomAndOurJarsArePublishedAndNoPomNeedsAnother() throws Exception {
    Map<String, String> files = hashes(released);
    assertThat(files.keySet())
        .allMatch(name -> name.startsWith("pipeline-"))
        .noneMatch(name -> name.startsWith("pipeline-parent") || name.endsWith("-tests.jar"));
    for (String name : files.keySet().stream().filter(each -> each.endsWith(".pom")).toList()) {
      assertThat(released.folder().resolve("dev/penstock/" + name))
          .content()
          .contains("Apache-2.0", "<description>")
          .doesNotContain("<parent>", "test-support", "<scope>test", "<profile>");
    }
  }

  @Test
  void sourcesAreWholeAndJavadocIsOfPublicPackagesOnly() throws Exception {
    for (String module :
        List.of(
            "runtime-core",
            "boundary-core",
            "quality-core",
            "controlplane-client",
            "spark",
            "testkit")) {
      assertThat(entries(released.file("pipeline-" + module, "-sources.jar")))
          .anyMatch(name -> name.matches(".*/internal/.*\\.java"));
      assertThat(entries(released.file("pipeline-" + module, "-javadoc.jar")))
          .anyMatch(name -> name.matches("dev/penstock/.*/package-summary.html"))
          .noneMatch(name -> name.contains("/internal/"));
    }
  }

  @Test
  void aBuildInAnotherFolderAndZoneMakesTheSameBytes() throws Exception {
    here.set("TZ", "Pacific/Kiritimati");
    MavenRepository again = cloneAndInstall(here, source, "another folder");
    assertThat(hashes(again)).hasSizeGreaterThan(30).containsExactlyEntriesOf(hashes(released));
  }

  @Test
  void aConsumerRunsFromItsJarsAndFromAFatJar() throws Exception {
    ConsumerProject consumer =
        ConsumerProject.build(
            here,
            released,
            "-Pfat",
            "-Dmicrometer.version=1.18.0",
            "-Dslf4j.version=2.0.17",
            "-Djdbi.version=3.55.0");
    Path merged = consumer.target().resolve("merged.jar");
    for (Path java : InstalledJdks.all()) {
      consumer.assertPublishes(java, consumer.classpath());
      consumer.assertPublishes(java, merged.toString());
    }
    consumer.assertPublishes(
        InstalledJdks.OURS, consumer.target().resolve("unmerged.jar").toString());

    for (String port : List.of("StoreProvider", "Sink", "CheckProvider")) {
      Path lacking = Files.copy(merged, here.path(port + ".jar"));
      try (FileSystem jar = FileSystems.newFileSystem(lacking);
          var files = Files.newDirectoryStream(jar.getPath("META-INF/services"), "*." + port)) {
        Files.delete(files.iterator().next());
      }
      assertThat(consumer.run(InstalledJdks.OURS, lacking.toString()).exits(2).out())
          .contains("in a fat jar, merge META-INF/services");
    }
  }

  @Test
  void theCommandRunsFromItsArchiveOnAJre() throws Exception {
    String script =
        """
        "$JAVA_HOME/bin/jlink" --add-modules java.se,jdk.unsupported,jdk.crypto.ec --output jre
        mkdir 'my tools' && tar -xzf "$1" -C 'my tools' --strip-components 1
        test -f 'my tools/LICENSE'
        ln -s 'my tools/bin/pipeline' .
        export JAVA_HOME="$PWD/jre"
        ./pipeline init sample --runtime command >&2
        ./pipeline run sample/pipeline.yaml --date 2026-07-01 --json
        test -f 'my tools'/class-archives/*.jsa
        """;
    here.set("JAVA_HOME", InstalledJdks.OURS.toString());
    String archive = released.file("pipeline-cli", "-bin.tar.gz").toString();

    ProcessResult run = here.start(List.of("sh", "-ec", script, "sh", archive)).finish().exits(0);

    assertThat(run.at("/publication")).isEqualTo("PUBLISHED");
    assertThat(here.path("my tools/lib").toFile().list())
        .containsExactlyInAnyOrder(Workspace.TARGET.resolve("lib").toFile().list());
  }

  private static MavenRepository cloneAndInstall(Workspace in, Path from, String name)
      throws Exception {
    in.start(List.of("git", "clone", "--depth=1", "file://" + from, name)).finish().exits(0);
    MavenRepository repository = new MavenRepository(in.path("repository"));
    repository.maven(in, in.path(name), "install", "-Prelease", "-Dquick", "-Dmaven.test.skip");
    return repository;
  }

  private static Map<String, String> hashes(MavenRepository repository) throws Exception {
    Path ours = repository.folder().resolve("dev/penstock");
    Map<String, String> hashes = new TreeMap<>();
    try (Stream<Path> files = Files.walk(ours)) {
      for (Path file : files.filter(f -> f.toString().matches(".*\\.(pom|jar|gz)")).toList()) {
        byte[] hash = MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(file));
        hashes.put(ours.relativize(file).toString(), HexFormat.of().formatHex(hash));
      }
    }
    return hashes;
  }

  private static List<String> entries(Path jar) throws IOException {
    try (JarFile file = new JarFile(jar.toFile())) {
      return file.stream().map(JarEntry::getName).toList();
    }
  }
}

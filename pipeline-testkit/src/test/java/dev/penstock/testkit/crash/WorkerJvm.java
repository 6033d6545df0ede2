package dev.penstock.testkit.crash;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;

/**
 * Starts workers on the test's class path. Loading classes is most of what a worker costs, so the
 * first leaves an archive of them for the others.
 */
final class WorkerJvm {
  private final Path archive;
  private final String classPath;

  WorkerJvm(Path folder) {
    archive = folder.resolve("workers.jsa");
    List<String> jars = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      // Only classes in jars can be archived.
      if (Files.isDirectory(Path.of(entry)) && !entry.isEmpty()) {
        String jar = folder.resolve(jars.size() + ".jar").toString();
        assertThat(
                ToolProvider.findFirst("jar")
                    .orElseThrow()
                    .run(System.out, System.err, "c0Mf", jar, "-C", entry, "."))
            .isZero();
        jars.add(jar);
      } else if (!entry.isEmpty()) {
        jars.add(entry);
      }
    }
    classPath = String.join(File.pathSeparator, jars);
  }

  /** The first must have ended before the second is asked for. */
  ProcessBuilder process(Path temporary, Class<?> main, String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:-BytecodeVerificationRemote",
                "-Xss512k",
                "-XX:-UsePerfData",
                "-Xlog:cds*=off",
                (Files.exists(archive) ? "-XX:SharedArchiveFile=" : "-XX:ArchiveClassesAtExit=")
                    + archive,
                "-Djava.io.tmpdir=" + temporary,
                "-cp",
                classPath,
                main.getName()));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command);
  }
}

package dev.penstock.cli;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A Maven repository of a test's own, with the user's behind it, which is only read. */
public record Repository(Path folder) {
  public static final Path CHECKOUT = Path.of("..").toAbsolutePath().normalize();
  public static final String VERSION = System.getProperty("penstock.version");

  /** Holds what this build would install, without the command. */
  public static Repository ofThisBuild(Path folder) throws IOException {
    Repository repository = new Repository(folder);
    repository.add("pipeline-bom", ".pom", CHECKOUT.resolve("bom/pom.xml"));
    try (var modules = Files.newDirectoryStream(CHECKOUT, "pipeline-*")) {
      for (Path module : modules) {
        String name = module.getFileName().toString();
        if (!name.equals("pipeline-cli")) {
          repository.add(name, ".pom", module.resolve("target/published.pom"));
          repository.add(name, ".jar", module.resolve("target/" + name + "-" + VERSION + ".jar"));
        }
      }
    }
    return repository;
  }

  public Path file(String artifact, String ending) {
    return folder.resolve(
        "dev/penstock/%1$s/%2$s/%1$s-%2$s%3$s".formatted(artifact, VERSION, ending));
  }

  /** Runs Maven on a project, and fails unless that succeeds. */
  public Result maven(Workspace here, Path project, String... arguments) throws Exception {
    List<String> words =
        new ArrayList<>(
            List.of(
                System.getProperty("penstock.maven.home") + "/bin/mvn",
                "-B",
                "-f",
                project.resolve("pom.xml").toString(),
                "-Dmaven.repo.local=" + folder,
                "-Dmaven.repo.local.tail=" + System.getProperty("penstock.maven.repository")));
    words.addAll(List.of(arguments));
    here.set("JAVA_HOME", Javas.OURS.toString());
    return here.start(words).finish(Duration.ofMinutes(20)).exits(0);
  }

  private void add(String artifact, String ending, Path source) throws IOException {
    Files.createDirectories(file(artifact, ending).getParent());
    Files.copy(source, file(artifact, ending), REPLACE_EXISTING);
  }
}

package dev.penstock.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Has the tests' many launches start from the class archive that the launcher makes. */
final class ClassArchive {
  private static final Pattern FLAG = Pattern.compile("-XX:SharedArchiveFile=.*?\\.jsa");

  static final String OPTION = askTheLauncher();

  private ClassArchive() {}

  private static String askTheLauncher() {
    try (Workspace here = new Workspace(Files.createTempDirectory(Workspace.TARGET, "archive"))) {
      here.set("JAVA_HOME", System.getProperty("java.home"));
      here.set("JDK_JAVA_OPTIONS", "-XX:+PrintCommandLineFlags");
      // Another JVM of the tests may be making it, and a launch does not wait for that.
      for (int tries = 0; tries < 60; tries++) {
        Path launcher = Workspace.TARGET.resolve("bin/pipeline");
        String out = here.start(List.of("sh", launcher.toString(), "--version")).finish().out();
        Optional<String> flag = FLAG.matcher(out).results().map(MatchResult::group).findFirst();
        if (flag.isPresent()) {
          return flag.get();
        }
        Thread.sleep(3_000);
      }
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
    throw new IllegalStateException("The launcher made no archive. See target/class-archives.");
  }
}

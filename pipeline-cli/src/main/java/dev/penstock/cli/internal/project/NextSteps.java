package dev.penstock.cli.internal.project;

import dev.penstock.runtime.internal.spec.DefinitionLoader;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The commands that take a new project to its first publication, ready to paste into a shell. */
final class NextSteps {
  record ShellStep(String purpose, String command) {}

  private NextSteps() {}

  /**
   * Lists the steps, all of which are run in the working folder.
   *
   * @param sources Penstock's source folder, if the command runs from one
   */
  static List<ShellStep> of(
      NewProject project, Path folder, Optional<Path> sources, LocalDate day) {
    String pipeline = sources.map(root -> word(root.resolve("pipeline"))).orElse("pipeline");
    List<ShellStep> steps = new ArrayList<>();
    if (project.runtime() == JobRuntime.COMMAND) {
      steps.add(new ShellStep("Test it", "sh " + word(folder.resolve("test.sh")) + " " + pipeline));
    } else {
      String install = "./mvnw install -Dquick -Dmaven.test.skip";
      String why =
          "Penstock's jars are in no public repository yet. Put them in your local one, once";
      steps.add(
          sources
              .map(root -> new ShellStep(why, "(cd " + word(root) + " && " + install + ")"))
              .orElse(new ShellStep(why + ", from its source folder", install)));
      steps.add(
          new ShellStep(
              "Build and test it", "mvn -f " + word(folder.resolve("pom.xml")) + " verify"));
    }
    String run = pipeline + " run " + word(folder.resolve(DefinitionLoader.DEFAULT_RESOURCE));
    String runIt =
        project.runtime().isOnSpark()
            ? "Run it, with SPARK_HOME set or spark-submit on the PATH"
            : "Run it";
    if (project.runtime().isStream()) {
      String kafka = "sh " + word(folder.resolve("kafka.sh"));
      steps.add(
          new ShellStep(
              "In a second terminal, start a Kafka broker to try it on", kafka + " broker"));
      steps.add(
          new ShellStep(
              "Create its topics", kafka + " create " + project.input() + " " + project.name()));
      steps.add(
          new ShellStep(
              runIt + ". Its README says how to send it records",
              "PIPELINE_CONNECTION_MAIN=kafka://127.0.0.1:9092 " + run));
      steps.add(
          new ShellStep(
              "In a third terminal, see how it does",
              pipeline + " streams show " + project.name()));
    } else {
      steps.add(new ShellStep(runIt, run + " --date " + day));
      steps.add(
          new ShellStep("See what it published", pipeline + " assets show " + project.name()));
    }
    return steps;
  }

  private static String word(Path path) {
    String text = path.toString().startsWith("-") ? "./" + path : path.toString();
    return text.matches("[\\w./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}

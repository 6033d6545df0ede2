package dev.penstock.cli.usage;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.fixture.Workspace;
import dev.penstock.cli.fixture.WorkspaceTestBase;
import dev.penstock.support.PostgresServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Types the tutorial's console blocks into one shell, and holds it to what the page shows. */
class WalkThroughIT extends WorkspaceTestBase {
  private static final Path ROOT = Workspace.TARGET.resolve("../..");
  private static final Pattern CONSOLE = Pattern.compile("(?s)```console\n(.*?)```");
  private static final String EXPLAIN = "assets explain sales.weekly --partition 2026-07-06";

  @Test
  void itPrintsWhatThePageShowsAndIsExplainedAlikeAfterAMoveToPostgres() throws Exception {
    try (Stream<Path> files = Files.list(ROOT.resolve("examples/sales"))) {
      for (Path file : files.toList()) {
        Files.copy(file, here.path(file.getFileName().toString()));
      }
    }
    List<String> steps = steps();
    StringBuilder script = new StringBuilder("for word; do PIPELINE=\"$PIPELINE '$word'\"; done\n");
    script.append("pipeline() { eval \"$PIPELINE\" '\"$@\"'; }\n");
    for (int i = 0; i < steps.size(); i++) {
      script.append(
          "{ %s; } >step-%s 2>&1\n".formatted(steps.get(i).lines().findFirst().orElseThrow(), i));
    }

    here.shell(script.toString()).exits(0);

    assertThat(steps).hasSizeGreaterThan(10);
    for (int i = 0; i < steps.size(); i++) {
      String printed = here.read("step-" + i).replaceAll("Picked up JAVA_TOOL_OPTIONS.*\n", "");
      assertThat(printed).as(steps.get(i)).matches(shown(steps.get(i)));
    }

    PostgresServer.execute("postgres", "CREATE DATABASE moved");
    String postgres = " --store " + PostgresServer.url("moved");
    here.run("store export store.jsonl").exits(0);
    here.run("store import store.jsonl" + postgres).exits(0);
    for (String explain : List.of(EXPLAIN, EXPLAIN + " --json")) {
      assertThat(here.run(explain + postgres).exits(0).out())
          .contains("A bulk order")
          .isEqualTo(here.run(explain).exits(0).out());
    }
  }

  /** Each is a command, and the lines below it. */
  private static List<String> steps() throws Exception {
    List<String> steps = new ArrayList<>();
    CONSOLE
        .matcher(Files.readString(ROOT.resolve("docs/tutorial.md")))
        .results()
        .forEach(
            block ->
                Pattern.compile("(?m)^\\$ ")
                    .splitAsStream(block.group(1))
                    .skip(1)
                    .forEach(steps::add));
    return steps;
  }

  private static String shown(String step) {
    return step.lines()
        .skip(1)
        .map(
            line ->
                line.equals("...")
                    ? "(?:.*\n)+?"
                    : Pattern.quote(line).replace("...", "\\E.+\\Q") + "\n")
        .collect(joining());
  }
}

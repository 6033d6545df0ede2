package dev.penstock.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JavaBlocksTest {
  @TempDir Path classes;

  @Test
  void everyBlockOfTheManualCompiles() throws IOException {
    assertThat(errors(Page.manual())).isEmpty();
  }

  @Test
  void aMistakeIsReportedWithItsPageAndLine() {
    Page page =
        new Page(
            Page.ROOT.resolve("docs/wrong.md"),
            List.of(
                "# Wrong",
                "```java",
                "run.context();",
                "run.nothing();",
                "```",
                "```diff",
                "-int a = 1;",
                "+int a = \"1\";",
                "```"));

    assertThat(errors(List.of(page)))
        .satisfiesExactly(
            first -> assertThat(first).startsWith("docs/wrong.md:4: cannot find symbol"),
            second -> assertThat(second).startsWith("docs/wrong.md:8: incompatible types"));
  }

  @Test
  void everyContextBelongsToAPageWithJava() throws IOException {
    List<String> used =
        snippets(Page.manual()).stream().map(snippet -> snippet.page().topic() + ".txt").toList();

    try (Stream<Path> files = Files.list(Snippet.CONTEXTS)) {
      assertThat(files.map(file -> file.getFileName().toString()))
          .filteredOn(name -> !used.contains(name))
          .containsExactly("common.txt");
    }
  }

  @Test
  void eachStepOfTheAdoptionStartsWhereTheLastOneEnded() throws IOException {
    Page page = Page.read(Page.ROOT.resolve("docs/guides/adoption.md"));
    int sparkSection = page.lines().indexOf("## Adopt Penstock in a Spark job");
    List<Page.Block> blocks =
        page.blocks().stream().filter(block -> block.line() < sparkSection).toList();
    List<Page.Block> steps =
        blocks.stream().filter(block -> block.language().equals("diff")).toList();
    List<String> job =
        blocks.stream()
            .filter(block -> block.language().equals("java"))
            .findFirst()
            .orElseThrow()
            .lines();

    assertThat(steps).hasSize(4);
    for (Page.Block step : steps) {
      assertThat(bare(Snippet.side(step, '-')))
          .as(step.page().at(step.line()))
          .isEqualTo(bare(job));
      job = Snippet.side(step, '+');
    }
  }

  private static List<String> bare(List<String> lines) {
    return lines.stream().map(String::strip).filter(line -> !line.isEmpty()).toList();
  }

  private static List<Snippet> snippets(List<Page> pages) {
    return pages.stream().flatMap(page -> page.blocks().stream()).flatMap(Snippet::of).toList();
  }

  /** The class path is this test's own. */
  private List<String> errors(List<Page> pages) {
    DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
    List<String> options = List.of("-proc:none", "-d", classes.toString());
    boolean compiled =
        ToolProvider.getSystemJavaCompiler()
            .getTask(null, null, found, options, null, snippets(pages))
            .call();
    List<String> errors =
        found.getDiagnostics().stream()
            .filter(each -> each.getKind() == Diagnostic.Kind.ERROR)
            .map(JavaBlocksTest::describe)
            .toList();
    assertThat(compiled).isEqualTo(errors.isEmpty());
    return errors;
  }

  private static String describe(Diagnostic<? extends JavaFileObject> error) {
    String where =
        error.getSource() instanceof Snippet snippet
            ? snippet.page().at(error.getLineNumber())
            : "javac";
    return where + ": " + error.getMessage(Locale.ROOT);
  }
}

package dev.penstock.cli.packaging;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.packaging.ApiSignatures.Signature;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds each jar to the API of the last release, and to its {@code api.txt}. */
class ApiSignaturesTest {
  /** Only Penstock implements these, so they may gain abstract methods. */
  private static final Set<String> NOT_FOR_USERS_TO_IMPLEMENT =
      Set.of(
          "dev.penstock.runtime.PipelineRuntime",
          "dev.penstock.runtime.Run",
          "dev.penstock.runtime.store.Explanation$Entry",
          "dev.penstock.runtime.store.Materialization");

  static List<Path> modules() throws IOException {
    try (Stream<Path> folders = Files.list(Path.of(".."))) {
      return folders
          .filter(folder -> folder.getFileName().toString().startsWith("pipeline-"))
          .filter(folder -> Files.isDirectory(folder.resolve("src/main/java")))
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("modules")
  void theReleasedApiIsKeptAndTheFileIsUpToDate(Path module) throws IOException {
    Path file = module.resolve("api.txt");
    SortedSet<Signature> current = ApiSignatures.ofClasses(module.resolve("target/classes"));
    Set<Signature> released = ApiSignatures.released(file, current);

    assertThat(breaks(released, current))
        .as("changes to %s that break programs written for the last release", module.getFileName())
        .isEmpty();
    if (current.isEmpty() && !Files.exists(file)) {
      return;
    }
    String expected = ApiSignatures.format(current, released);
    if (Boolean.getBoolean("penstock.api.rewrite")) {
      Files.writeString(file, expected);
    }
    assertThat(file)
        .as("The public API differs from this file. If that is meant, run release/api")
        .hasContent(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          public interface A { Object get(int i); default void more() {} }  |
          public interface A { Object get(int i); class More {} }           |
          public interface A { default Object get(int i) { return i; } }    |
          public interface A { Object get(int i); void more(); }            | implement A: abstract void more()
          public interface A { Object get(long i); }                        | gone or changed: A: abstract Object get(int)
          public interface A { Object get(int i) throws Exception; }        | gone or changed: A: abstract Object get(int)
          interface A { Object get(int i); }                                | gone or changed: interface A
          """)
  void breakingChangesAreToldFromAdditions(String changed, String problem, @TempDir Path folder)
      throws IOException {
    SortedSet<Signature> first = compile("public interface A { Object get(int i); }", folder);
    Path file = Files.writeString(folder.resolve("api.txt"), ApiSignatures.format(first, first));

    SortedSet<Signature> second = compile(changed, folder);
    List<String> breaks = breaks(ApiSignatures.released(file, second), second);

    if (problem == null) {
      assertThat(breaks).isEmpty();
    } else {
      assertThat(breaks).anyMatch(found -> found.contains(problem));
    }
  }

  @Test
  void theModulesAreFound() throws IOException {
    assertThat(modules()).contains(Path.of("../pipeline-runtime-core"));
  }

  private static List<String> breaks(Set<Signature> released, Set<Signature> current) {
    Set<String> releasedTypes = released.stream().map(Signature::type).collect(toSet());
    return Stream.concat(
            released.stream()
                .filter(it -> !current.contains(it))
                .map(it -> "gone or changed: " + it),
            current.stream()
                .filter(it -> !released.contains(it) && releasedTypes.contains(it.type()))
                .filter(it -> it.isMember() && it.text().matches("(protected )?abstract .*"))
                .filter(it -> !NOT_FOR_USERS_TO_IMPLEMENT.contains(it.type()))
                .map(it -> "users would have to implement " + it))
        .toList();
  }

  private static SortedSet<Signature> compile(String source, Path folder) throws IOException {
    Path classes = Files.createTempDirectory(folder, "classes");
    String file = Files.writeString(classes.resolve("A.java"), source).toString();
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", file))
        .isZero();
    return ApiSignatures.ofClasses(classes);
  }
}

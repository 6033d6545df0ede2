package dev.penstock.examples.manual;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.SimpleJavaFileObject;

/**
 * A block of Java as a whole class, in which each line has the number that it has on its page.
 *
 * <p>The class takes its imports and stand-ins from {@code contexts/common.txt}, and from the file
 * there that is named like the page.
 */
final class Snippet extends SimpleJavaFileObject {
  static final Path CONTEXTS = Path.of("src/test/resources/contexts");

  private static final Pattern MEMBER = Pattern.compile("(@|(public|private|static|class) ).*");

  private final Page.Block block;
  private final String className;
  private final List<String> code;

  private Snippet(Page.Block block, String side, List<String> code) {
    super(URI.create("page:///" + block.page().topic() + block.line() + side), Kind.SOURCE);
    this.block = block;
    this.className = "In_" + block.page().topic().replaceAll("\\W", "_") + block.line() + side;
    this.code = code;
  }

  /** A diff is of Java too, and gives one for each of its sides. */
  static Stream<Snippet> of(Page.Block block) {
    return switch (block.language()) {
      case "java" -> Stream.of(new Snippet(block, "", block.lines()));
      case "diff" ->
          Stream.of(
              new Snippet(block, "Before", side(block, '-')),
              new Snippet(block, "After", side(block, '+')));
      default -> Stream.empty();
    };
  }

  /** One side of a diff, with the other's lines left empty. */
  static List<String> side(Page.Block diff, char mark) {
    char other = mark == '+' ? '-' : '+';
    return diff.lines().stream()
        .map(line -> line.isEmpty() || line.charAt(0) == other ? "" : line.substring(1))
        .toList();
  }

  Page page() {
    return block.page();
  }

  @Override
  public String getCharContent(boolean ignoreEncodingErrors) {
    List<String> context = Stream.of("common", page().topic()).flatMap(Snippet::context).toList();
    String imports = context.stream().filter(Snippet::isImport).collect(joining(" "));
    String standIns = context.stream().filter(line -> !isImport(line)).collect(joining(" "));
    boolean members = code.stream().anyMatch(MEMBER.asMatchPredicate());
    return "%s class %s { %s %s%s%s\n}%s"
        .formatted(
            imports,
            className,
            standIns,
            members ? "" : "void statements() throws Exception {",
            "\n".repeat(block.line() - 1),
            String.join("\n", code),
            members ? "" : "}");
  }

  private static boolean isImport(String line) {
    return line.startsWith("import ");
  }

  private static Stream<String> context(String name) {
    Path file = CONTEXTS.resolve(name + ".txt");
    try {
      return Files.exists(file) ? Files.readAllLines(file).stream() : Stream.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

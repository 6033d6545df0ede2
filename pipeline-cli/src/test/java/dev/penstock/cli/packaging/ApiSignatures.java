package dev.penstock.cli.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/**
 * Reads a module's public API from its classes, and reads and writes its {@code api.txt}. That file
 * has a paragraph for each type, as {@code javap} prints it. A plus sign marks each line that was
 * added after the last release.
 */
final class ApiSignatures {
  private static final String HEADING =
      "# The public API of this jar. A + marks what is not yet released. release/api rewrites this file.\n";

  /** One line of a type: its declaration, or one of its members. */
  record Signature(String type, boolean isMember, String text) {
    private static final Comparator<Signature> ORDER =
        Comparator.comparing(Signature::type)
            .thenComparing(Signature::isMember)
            .thenComparing(Signature::text);

    Stream<Signature> withBody() {
      return Stream.of("", "default ")
          .map(modifier -> new Signature(type, isMember, text.replace("abstract ", modifier)));
    }

    @Override
    public String toString() {
      return isMember ? type + ": " + text : text;
    }
  }

  private ApiSignatures() {}

  /** Returns the public and protected signatures outside {@code internal} packages. */
  static SortedSet<Signature> ofClasses(Path classes) throws IOException {
    List<String> arguments = new ArrayList<>(List.of("-protected"));
    try (Stream<Path> files = Files.walk(classes)) {
      files
          .filter(file -> file.toString().endsWith(".class"))
          .filter(file -> !classes.relativize(file).toString().matches(".*\\binternal\\b.*"))
          .forEach(file -> arguments.add(file.toString()));
    }
    StringWriter printed = new StringWriter();
    if (arguments.size() > 1) {
      PrintWriter out = new PrintWriter(printed);
      ToolProvider javap = ToolProvider.findFirst("javap").orElseThrow();
      assertThat(javap.run(out, out, arguments.toArray(String[]::new))).as("%s", printed).isZero();
    }
    SortedSet<Signature> signatures = new TreeSet<>(Signature.ORDER);
    Set<String> hidden = new TreeSet<>();
    String type = "";
    for (String line : printed.toString().lines().toList()) {
      String text = line.strip().replaceAll("^public |;$| \\{$|\\bjava\\.lang\\.(?=[A-Z])", "");
      if (line.endsWith("{")) {
        type = typeOf(text);
        signatures.add(new Signature(type, false, text));
        if (!line.startsWith("public ")) {
          hidden.add(type);
        }
      } else if (line.startsWith("  ")) {
        signatures.add(new Signature(type, true, text));
      }
    }
    // A public type inside a hidden one is hidden too.
    signatures.removeIf(
        it -> hidden.stream().anyMatch(outer -> (it.type() + "$").startsWith(outer + "$")));
    return signatures;
  }

  /**
   * Returns the signatures that a file records as released. An abstract method that has gained a
   * body, which breaks nobody, is returned in its current form.
   */
  static SortedSet<Signature> released(Path file, Set<Signature> current) throws IOException {
    SortedSet<Signature> signatures = new TreeSet<>(Signature.ORDER);
    String type = "";
    for (String line : Files.exists(file) ? Files.readAllLines(file) : List.<String>of()) {
      if (line.startsWith("    ")) {
        Signature member = new Signature(type, true, line.strip());
        signatures.add(member.withBody().filter(current::contains).findFirst().orElse(member));
      } else if (line.startsWith("  ")) {
        type = typeOf(line);
        signatures.add(new Signature(type, false, line.strip()));
      }
    }
    return signatures;
  }

  /** Returns the text of the file for these signatures. */
  static String format(SortedSet<Signature> current, Set<Signature> released) {
    StringBuilder text = new StringBuilder(HEADING);
    for (Signature signature : current) {
      String mark = released.contains(signature) ? " " : "+";
      text.append(signature.isMember() ? mark + "   " : "\n" + mark + " ");
      text.append(signature.text()).append('\n');
    }
    return text.toString();
  }

  private static String typeOf(String declaration) {
    return declaration.replaceFirst(".*?\\b(?:class|interface) ([\\w.$-]+).*", "$1");
  }
}

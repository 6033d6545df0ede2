package dev.penstock.cli.internal.project;

import static java.util.stream.Collectors.joining;

import java.util.Locale;
import java.util.regex.Pattern;
import javax.lang.model.SourceVersion;

/** The Java package and class names that are derived from a pipeline's name. */
record JavaNames(String packageName, String className) {
  // Surefire puts both names in one file name, which is limited to 255 characters.
  private static final int MAX_LENGTH = 60;

  static JavaNames of(String pipeline) {
    String words =
        Pattern.compile("[._-]+")
            .splitAsStream(pipeline)
            .map(word -> word.substring(0, 1).toUpperCase(Locale.ROOT) + word.substring(1))
            .collect(joining());
    String stem = words.substring(0, Math.min(words.length(), MAX_LENGTH));
    String folder = stem.toLowerCase(Locale.ROOT);
    return new JavaNames(
        "com.example." + (SourceVersion.isName(folder) ? folder : "pipeline" + folder),
        (SourceVersion.isIdentifier(stem) ? stem : "Pipeline" + stem) + "Job");
  }

  /** Returns the class's path under a source folder, without an extension. */
  String path() {
    return packageName.replace('.', '/') + "/" + className;
  }
}
